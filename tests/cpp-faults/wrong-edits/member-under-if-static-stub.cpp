// The stub is static, but the other build's method reads the object.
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
struct A {
    std::string n = text();
#ifdef ALT
    void log() const { show(n); }
#else
    static void log() {}
#endif
};
int main() {
    A a;
    keep(a.n);
    a.log();
}
