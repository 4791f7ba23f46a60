// A class template has two destructors.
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
    T* p;
    ~G()
        requires(sizeof(T) > 1)
    {
        show(*p);
    }
    ~G() = default;
};
int main() {
    Text s = LONG_TEXT;
    G<Text> g{&s};
    sink(s);
}
