// A disabled test is an uninstantiated template (as in doctest), and calls the getter.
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
    std::string get() const { return n; }
};
#ifdef ALT
#define TEST(n)     \
    int n();        \
    int r##n = n(); \
    int n()
#else
#define TEST(n)        \
    template <class T> \
    int n()
#endif
TEST(x) {
    A a;
    const std::string& s = a.get();
    a.n = text('z');
    show(s);
    return 0;
}
int main() {
    A a;
    show(a.get());
}
