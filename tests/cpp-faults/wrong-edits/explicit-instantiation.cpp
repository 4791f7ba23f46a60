// An explicit instantiation shows its argument, and none of its members.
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
template <int n>
struct G {
    Text* p;
    ~G() { show(*p); }
};
template struct G<3>;
int main() {
    Text s = LONG_TEXT;
    G<3> g{&s};
    sink(s);
}
