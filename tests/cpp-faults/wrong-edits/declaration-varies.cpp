// In the other build the parameter is a reference. The same goes for macros that give `&`, `static` or `thread_local`.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
void keep(
#ifdef ALT
    std::string& s
#else
    std::string s
#endif
) { std::vector<std::string> v; v.push_back(s); }
int main() { std::string s = "a long string that is on the heap for sure"; keep(s); std::puts(s.c_str()); }
