// In the other build the macro is a loop.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef ALT
#define RETRY for (int i = 0; i < 2; i++)
#else
#define RETRY
#endif
int main() {
    std::string s = "a long string that is on the heap for sure";
    std::vector<std::string> v;
    RETRY { v.push_back(s); }
    std::puts(v.back().c_str());
}
