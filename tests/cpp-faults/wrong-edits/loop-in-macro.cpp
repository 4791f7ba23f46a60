#include <cstdio>
#include <string>
#include <utility>
#include <vector>
#define TIMES(n) for (int i_ = 0; i_ < (n); ++i_)
std::vector<std::string> all;
template <class T> void add_twice(T&& x) { TIMES(2) all.push_back(std::forward<T>(x)); }
int main() {
    std::string s = "a string that is long enough for the heap";
    add_twice(s);  // expect: keep s receiver
    for (auto& e : all) std::printf("[%s]\n", e.c_str());
}
