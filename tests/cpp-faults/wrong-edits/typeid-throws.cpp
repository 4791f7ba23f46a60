// `typeid` throws, so the refill is skipped.
#include <cstdio>
#include <string>
#include <typeinfo>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
struct X {
    virtual ~X() {}
};
int main() {
    Text s = LONG_TEXT, o;
    X* p = nullptr;
    try {
        o = s;
        (void)typeid(*p);
        s.clear();
    } catch (...) {
    }
    show(s);
}
