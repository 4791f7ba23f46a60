// A macro makes the class final in this build only.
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
#define OVR
#define FINAL
#else
#define FINAL final
#endif
struct B FINAL {
    std::string n = text();
    virtual void f() {}
};
void u(B& b) {
    std::string c = b.n;
    b.f();
    show(c);
}
#ifdef ALT
struct M : B {
    void f() override { n = text('z'); }
};
#else
using M = B;
#endif
int main() {
    M m;
    u(m);
}
