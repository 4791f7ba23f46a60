// The address of a const variable goes into another alternative.
#include <cstdio>
#include <string>
#include <utility>
#include <variant>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
void show_number(long n) { std::printf("%ld ", n); }
int main() {
    Text a = LONG_TEXT;
    Text c = a;
    std::variant<Text*, const Text*> x = &c;
    show_number(x.index());
    show(a);
}
