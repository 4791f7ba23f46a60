// One instantiation's destructor isn't empty.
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
struct G {
    Text* p;
    ~G() {}
};
template <>
G<int>::~G() {
    show(*p);
}
int main() {
    Text s = LONG_TEXT;
    G<int> g{&s};
    sink(s);
}
