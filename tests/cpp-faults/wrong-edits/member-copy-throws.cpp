// A member's copy throws, so the refill is skipped.
#include <cstdio>
#include <string>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
struct X {
    X() {}
    X(const X&) { throw 1; }
};
struct Y {
    X x;
};
int main() {
    Text s = LONG_TEXT, o;
    Y y;
    try {
        o = s;
        Y z = y;
        (void)z;
        s.clear();
    } catch (int) {
    }
    show(s);
}
