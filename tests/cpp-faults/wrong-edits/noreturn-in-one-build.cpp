// The move rests on a [[noreturn]] that the other definition lacks.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef ALT
void die() {}
#else
[[noreturn]] void die() { std::abort(); }
#endif
int main(int argc, char**) {
    std::string s = "a long string that is on the heap for sure";
    std::vector<std::string> bad;
    if (argc) {
        bad.push_back(s);
        die();
    }
    std::puts(s.c_str());
}
