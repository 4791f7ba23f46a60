// Unbuilt .mm, .cu, .cppm, .inc and .y files are not scanned, so their overriders stop compiling.
// args: .
// build: g++ -std=c++20 -fsyntax-only -xc++ mac/store.mm && g++ -std=c++20 -fsanitize=address main.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#include "store.h"
int main() { Store s; std::string key = "a long string that is on the heap for sure"; std::printf("%d %s\n", s.has(key), key.c_str()); }
