// The macro's other definition is in a header that only the other build includes.
// args: main.cpp -- -std=c++20
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef ALT
#include "debug.h"
#else
#define TRACE()
#endif
int main() { std::string s = "a long string that is on the heap for sure"; std::vector<std::string> v; v.push_back(s); TRACE(); }
