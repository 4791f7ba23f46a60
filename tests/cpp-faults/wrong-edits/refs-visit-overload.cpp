// The library picks another overload for a const variant.
#include <cstdio>
#include <string>
#include <utility>
#include <variant>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
void show_number(long n) { std::printf("%ld ", n); }
struct F {
    void operator()(Text& s) { show(s); }
    template <class T>
    void operator()(T&) {
        show_number(2);
    }
};
int main() {
    std::variant<Text, int> a = Text(LONG_TEXT);
    auto c = a;
    std::visit(F{}, c);
    show_number(a.index());
}
