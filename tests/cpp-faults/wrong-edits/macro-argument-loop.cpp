// This build drops a loop head in a macro's argument.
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
#define D(x) x
#else
#define D(x)
#endif
void run_case() {
    std::string s = text();
    D(for (int i = 0; i < 2; i++)) keep(s);
}
int main() { run_case(); }
