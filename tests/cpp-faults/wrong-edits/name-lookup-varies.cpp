// The other build finds another function. So too with `using ns::f`, namespace aliases, `Alias::f`, and bases under #if.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
const std::string* kept;
namespace real { void note(const std::string& s) { kept = &s; } }
namespace stub { void note(const std::string&) {} }
#ifdef ALT
using namespace real;
#else
using namespace stub;
#endif
int main() {
    std::string s = "a long string that is on the heap for sure";
    std::vector<std::string> v;
    note(s);
    v.push_back(s);
    if (kept) std::puts(kept->c_str());
}
