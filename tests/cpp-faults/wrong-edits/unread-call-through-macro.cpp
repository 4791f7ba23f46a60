// A branch that is not compiled calls the getter by a macro that is defined outside it.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
struct User {
    std::string name_ = "a long string that is on the heap for sure";
    std::string name() const { return name_; }
    void rename() { name_ = "other"; }
};
bool is_blank(const User& u) { return u.name().empty(); }
#define SHOW_OLD(u) { const std::string& old = u.name(); u.rename(); std::puts(old.c_str()); }
#ifdef ALT
int main() { User u; SHOW_OLD(u) }
#else
int main() {}
#endif
