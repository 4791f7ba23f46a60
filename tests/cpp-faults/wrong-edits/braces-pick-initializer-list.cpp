// g++ gives {a} to the initializer_list constructor, clang copies; a const& binds directly.
// build: g++ -std=c++20 -fsanitize=address *.cpp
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
struct J {
    vector<J> k;
    std::string s = text();
    J() {}
    J(initializer_list<J> l) : k(l) {}
};
void f(const J& a) {
    J b{a};
    printf("%zu", b.k.size());
}
void run_case() { f(J()); }
int main() { run_case(); }
