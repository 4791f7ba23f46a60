// The other build has another key.h on its include path. `#include <a.h>` against `<b.h>` under #if fails too.
// args: main.cpp -- -std=c++20 -Iposix
// build: g++ -std=c++20 -Iwin -fsanitize=address main.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#include "key.h"
int main() { std::string s = "a long string that is on the heap for sure"; Key k = s; std::vector<std::string> v; v.push_back(s); v[0][0] = 'X'; std::printf("%c\n", k[0]); }
