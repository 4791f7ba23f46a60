#include "logger.h"
#include <vector>
int main() {
    std::vector<std::string> names;
    std::string s(40, 'x');
    set_prefix(s);
    names.push_back(s);  // expect: keep s escapes
    log_line();
}
