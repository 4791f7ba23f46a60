// A member's assignment throws, so the refill is skipped.
#include <cstdio>
#include <string>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
struct X {
    X() {}
    X(const X&) = default;
    X& operator=(const X&) { throw 1; }
};
struct Y {
    X x;
};
int main() {
    Text s = LONG_TEXT, o;
    Y a, b;
    try {
        o = s;
        a = std::move(b);
        s.clear();
    } catch (int) {
    }
    show(s);
}
