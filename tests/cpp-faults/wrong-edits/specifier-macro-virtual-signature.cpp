// The method is virtual in the other build, where its overrider stops overriding.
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
#ifdef ALT
#define VIRT virtual
#else
#define VIRT
#endif
struct B {
    VIRT void f(std::string s) { show(s); }
};
struct D : B {
    void f(std::string s) {
        s += "d";
        show(s);
    }
};
void run_case() {
    D d;
    B& b = d;
    std::string s = text();
    b.f(s);
    show(s);
}
int main() { run_case(); }
