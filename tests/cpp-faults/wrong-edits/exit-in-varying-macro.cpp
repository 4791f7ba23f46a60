// The move rests on a macro that ends the path in this build only.
// build: g++ -std=c++20 -DNDEBUG -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef NDEBUG
#define DFATAL() std::puts("warning")
#else
#define DFATAL() std::abort()
#endif
int main(int argc, char**) {
    std::string s = "a long string that is on the heap for sure";
    std::vector<std::string> bad;
    if (argc) {
        bad.push_back(s);
        DFATAL();
    }
    std::puts(s.c_str());
}
