// In the other build a method hides the base's.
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
std::string g = text();
struct B {
    void hook() {}
};
struct D : B {
#ifdef ALT
    void hook() { g = text('z'); }
#endif
};
void run_case() {
    D d;
    std::string c = g;
    d.hook();
    show(c);
}
int main() { run_case(); }
