// Only the other build instantiates the template that calls the getter.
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
template <class T> void show_old(T& u) { const std::string& old = u.name(); u.rename(); std::puts(old.c_str()); }
int main() {
#ifdef ALT
    User u;
    show_old(u);
#endif
}
