// A varying literal macro picks the specialisation.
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
template <bool>
struct T {
    void f(const std::string&) {}
    void g() {}
};
template <>
struct T<true> {
    const std::string* p;
    void f(const std::string& s) { p = &s; }
    void g() { show(*p); }
};
#ifdef ALT
#define ON true
#else
#define ON false
#endif
int main() {
    T<ON> t;
    std::string s = text();
    t.f(s);
    keep(s);
    t.g();
}
