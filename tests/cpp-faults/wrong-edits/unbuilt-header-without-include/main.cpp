// An unbuilt test's header overrides the method, but leaves the #include to its includer (or to a precompiled header).
// args: .
// build: g++ -std=c++20 -fsyntax-only -xc++ tests/t.cpp && g++ -std=c++20 -fsanitize=address main.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#include "store.h"
int main() { Store s; std::string key = "a long string that is on the heap for sure"; std::printf("%d %s\n", s.has(key), key.c_str()); }
