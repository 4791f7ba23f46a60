// A pointer to a library's method changes the object in a tuple.
#include <cstdio>
#include <string>
#include <tuple>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
int main() {
    Text v = LONG_TEXT;
    Text c = v;
    std::apply(&Text::pop_back, std::tie(v));
    show(c);
}
