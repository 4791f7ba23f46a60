// The variable is static in the other build.
// build: g++ -std=c++20 -fsanitize=address -DALT *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>
inline std::string text(char c = 'a') { return std::string(40, c); }
inline void show(const std::string& s) { std::puts(s.c_str()); }
inline void keep(std::string s) {
    std::vector<std::string> v;
    v.push_back(std::move(s));
    show(v[0]);
}
using namespace std;
void f() {
#ifdef ALT
    static
#endif
        std::string s = text();
    keep(s);
}
void run_case() {
    f();
    f();
}
int main() { run_case(); }
