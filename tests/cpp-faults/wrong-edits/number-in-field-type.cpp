// A number in a field's type is no initialiser.
#include <array>
#include <cstdio>
#include <string>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
Text g = LONG_TEXT;
struct X {
    X() { g = "z"; }
};
struct T {
    std::array<X, 3> a;
    T() {}
};
int main() {
    Text c = g;
    T t;
    show(c);
}
