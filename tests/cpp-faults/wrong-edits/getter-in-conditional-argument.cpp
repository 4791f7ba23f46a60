// Getter and parameter both become const&, so `?:` becomes an lvalue and the parameter sees the change.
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
void announce(std::string old, User& u) { u.rename(); std::puts(old.c_str()); }
int main(int argc, char**) {
    User a, b;
    announce(argc ? a.name() : b.name(), a);
}
