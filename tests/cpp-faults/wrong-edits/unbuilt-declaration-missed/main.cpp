// An unbuilt file declares the function with [[nodiscard]] (or in a block, or it is an operator), and no longer links.
// args: .
// build: g++ -std=c++20 -fsanitize=address main.cpp tests/t.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
bool blank(std::string s) { return s.empty(); }
int main() { std::string s = "a long string that is on the heap for sure"; std::printf("%d %s\n", blank(s), s.c_str()); }
