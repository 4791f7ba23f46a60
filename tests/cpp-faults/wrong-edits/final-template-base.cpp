// A final class template has a base all the same.
#include <cstdio>
#include <string>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
void sink(Text s) {
    s += "!";
    show(s);
}
template <class T>
struct B {
    const T* p;
};
template <class T>
struct D final : B<T> {};
int main() {
    Text s = LONG_TEXT;
    D<Text> d;
    d.p = &s;
    D<Text> e = d;
    sink(s);
    show(*e.p);
}
