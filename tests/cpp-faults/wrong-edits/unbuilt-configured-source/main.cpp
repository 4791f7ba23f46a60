// A .cpp.in file calls the function.
// args: .
// build: g++ -std=c++20 -I. -fsanitize=address -x c++ t/t.cpp.in
#include "p.h"
#include "a.h"
int main() {
    A a;
    std::string s = text();
    a.set(s);
    show(s);
}
