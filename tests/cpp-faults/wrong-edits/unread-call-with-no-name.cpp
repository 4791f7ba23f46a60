// The other build calls the constructor by an implicit conversion. Aliases and operator() on a variable do the same.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
std::string title = "a long string that is on the heap for sure";
struct Page { Page(std::string s) { title = "z"; std::puts(s.c_str()); } };
void open(const Page&) {}
void other() { Page p{std::string("a long string that is on the heap for sure")}; }
#ifdef ALT
int main() { open(title); }
#else
int main() {}
#endif
