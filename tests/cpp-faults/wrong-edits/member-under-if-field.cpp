// Only the other build has a field whose constructor changes the source.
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
std::string g = text();
struct Reg {
    Reg() { g = text('z'); }
};
struct W {
    int a;
#ifdef ALT
    Reg r;
#endif
};
int main() {
    std::string c = g;
    W w;
    show(c);
}
