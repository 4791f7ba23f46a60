// A final class template has a destructor all the same.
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
struct G final {
    T* p;
    ~G() { show(*p); }
};
int main() {
    Text s = LONG_TEXT;
    G<Text> g{&s};
    sink(s);
}
