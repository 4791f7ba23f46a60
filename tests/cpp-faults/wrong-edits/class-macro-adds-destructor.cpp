// A macro in the class adds a destructor in the other build.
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
#define DUMP(C) \
    ~C() { show(n); }
#else
#define DUMP(C)
#endif
struct D {
    std::string n;
    DUMP(D)
};
int main() {
    D d{text()};
    keep(d.n);
}
