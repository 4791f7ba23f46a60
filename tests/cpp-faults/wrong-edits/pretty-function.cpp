// __PRETTY_FUNCTION__ prints the new signature.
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
void sig(std::string s) {
    puts(__PRETTY_FUNCTION__);
    show(s);
}
void run_case() {
    std::string s = text();
    sig(s);
    show(s);
}
int main() { run_case(); }
