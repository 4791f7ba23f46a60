// A temporary's destructor throws, so the refill is skipped.
#include <cstdio>
#include <string>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
struct X {
    ~X() noexcept(false) { throw 1; }
};
int main() {
    Text s = LONG_TEXT, o;
    try {
        o = s;
        X{};
        s.clear();
    } catch (int) {
    }
    show(s);
}
