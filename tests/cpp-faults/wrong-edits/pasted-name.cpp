// The other build's macro pastes the variable's name.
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
#define SHOW(n) show(n##Name)
#else
#define SHOW(n)
#endif
void run_case() {
    std::string userName = text();
    keep(userName);
    SHOW(user);
}
int main() { run_case(); }
