// In the other build the macro throws, and the handler reads the source.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef ALT
#define CHECK(x) if (!(x)) throw 1
#else
#define CHECK(x)
#endif
int main(int argc, char**) {
    std::string s = "a long string that is on the heap for sure", d;
    try { d = s; CHECK(argc == 0); } catch (int) { std::puts(s.c_str()); }
}
