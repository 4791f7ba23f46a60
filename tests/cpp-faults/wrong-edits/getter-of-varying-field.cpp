// In the other build the field has another type, so the getter returns a reference to a temporary.
// build: g++ -std=c++20 -DALT -fsanitize=address *.cpp
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef ALT
using Text = const char*;
#else
using Text = std::string;
#endif
class User {
public:
    User() : name_("a long string that is on the heap for sure") {}
    std::string name() const { return name_; }
private:
    Text name_;
};
void show(const User& u) { std::puts(u.name().c_str()); }
int main() { User u; show(u); }
