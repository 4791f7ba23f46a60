// The move rests on an abort() that the other build leaves out.
// build: g++ -std=c++20 -DNDEBUG -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
int main(int argc, char**) {
    std::string s = "a long string that is on the heap for sure";
    std::vector<std::string> bad;
    if (argc) {
        bad.push_back(s);
#ifndef NDEBUG
        std::abort();
#endif
    }
    std::puts(s.c_str());
}
