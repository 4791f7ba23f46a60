// A library returns a pointer to a new object, and that object holds the argument.
// args: src -- -std=c++20 -Ilib
// build: g++ -std=c++20 -w -fsanitize=address -Ilib src/main.cpp lib/lib.cpp
#include <iostream>
#include <string>
#include <vector>

#include "lib.h"

int main() {
    std::vector<std::string> all;
    std::string text(40, 'a');
    Holder* holder = hold(text.c_str());
    const char* inner = holder->text;
    delete holder;
    all.push_back(text);  // expect: keep text unseen-function
    all.clear();
    std::cout << inner << '\n';
}
