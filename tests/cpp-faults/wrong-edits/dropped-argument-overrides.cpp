// A macro argument outside any function declares an overrider in the other build.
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
#ifdef ALT
#define D(...) __VA_ARGS__
#else
#define D(...)
#endif
struct I {
    virtual void f(std::string s) { show(s); }
};
struct J : I {
    D(void f(std::string s) override { puts("j"); })
};
int main() {
    J j;
    I& i = j;
    std::string s = text();
    i.f(s);
    show(s);
}
