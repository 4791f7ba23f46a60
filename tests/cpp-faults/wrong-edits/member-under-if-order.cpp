// The other build initialises the fields in another order.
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
    std::string a, b;
};
struct B {
#ifdef ALT
    std::string y, x;
#else
    std::string x, y;
#endif
    B(std::string s) : x(s), y(s) {}
};
int main() {
    B b(text());
    show(b.x);
    show(b.y);
}
