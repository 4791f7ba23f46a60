// The virtual method changes, and a system header's template silently stops overriding it.
// args: main.cpp -- -std=c++20 -isystem sys
// build: g++ -std=c++20 -isystem sys -fsanitize=address main.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#include <wrap.h>
struct Base { virtual void show(std::string s) { std::puts(s.c_str()); } };
int main() { Wrap<Base> w; Base& b = w; std::string s = "a long string that is on the heap for sure"; b.show(s); b.show(s); }
