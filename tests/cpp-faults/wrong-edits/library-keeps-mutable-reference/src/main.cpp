// A library keeps the address of what it was given by non-const reference, or as `this`.
// args: src -- -std=c++20 -Ilib
// build: g++ -std=c++20 -w -fsanitize=address -Ilib src/main.cpp lib/lib.cpp
#include <string>
#include <vector>

#include "lib.h"

int main() {
    std::vector<std::string> all;
    std::string text(40, 'a');
    watch(text);
    all.push_back(text);  // expect: keep text unseen-function
    report();

    Setting setting{std::string(40, 'b')};
    setting.publish();
    all.push_back(setting.value);  // expect: keep setting.value unseen-function
    report();

    std::string lent(40, 'c');
    glance(lent);
    all.push_back(lent);  // expect: move lent
}
