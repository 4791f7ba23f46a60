// The program's own function, defined in another file, has the name of a library's.
#include <cstdio>
#include <unistd.h>
#include "user.h"
static void save(User user) { user.name += '.'; }
static void renamed() {
    User user{"guest"};
    std::string old = user.name;  // expect: copy old
    rename(user, "admin");
    std::printf("%s is now %s\n", old.c_str(), user.name.c_str());
}
static void overloaded() {
    User user{"root"};
    atoi(&user);
    save(user);  // expect: keep user escapes
    std::puts(watched->name.c_str());
}
static void specialised() {
    User one{"one"}, other{"other"};
    std::swap(one, other);
    save(one);  // expect: keep one escapes
    std::puts(watched->name.c_str());
}
static void replaced() {
    User user{"home"};
    chdir(user.name.c_str());
    save(user);  // expect: keep user escapes
    std::puts(folder);
}
int main() { renamed(), overloaded(), specialised(), replaced(); }
