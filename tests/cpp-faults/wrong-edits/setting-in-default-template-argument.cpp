// A varying alias is a default template argument.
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
struct Null {
    void f() {}
};
struct Real {
    void f() { g = text('z'); }
};
#ifdef ALT
using Impl = Real;
#else
using Impl = Null;
#endif
template <class T = Impl>
void run() {
    T().f();
}
int main() {
    std::string c = g;
    run();
    show(c);
}
