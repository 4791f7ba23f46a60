// A leading [[attribute]] hides a function from the token scanner, so its other definition is missed.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
const std::string* kept;
#ifdef ALT
[[maybe_unused]] void note(const std::string& s) { kept = &s; }
#else
[[maybe_unused]] void note(const std::string&) {}
#endif
int main() {
    std::string s = "a long string that is on the heap for sure";
    std::vector<std::string> v;
    note(s);
    v.push_back(s);
    if (kept) std::puts(kept->c_str());
}
