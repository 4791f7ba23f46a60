#include "step.h"
#include <vector>
int main() {
    std::vector<std::string> log;
    std::string s(40, 'x');
    Step& step = printer();
    step.attach(s);
    log.push_back(s);  // expect: keep s unseen-function
    step.run();
}
