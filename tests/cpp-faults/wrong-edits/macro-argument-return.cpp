// The return is the argument of a macro that the other build drops.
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
#ifdef ALT
#define D(x)
#else
#define D(x) x
#endif
void run_case() {
    std::string s = text();
    if (s.size()) {
        keep(s);
        D(return);
    }
    show(s);
}
int main() { run_case(); }
