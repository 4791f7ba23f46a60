// The override of a function that never returns does return.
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
struct B {
    [[noreturn]] virtual void f() { throw 1; }
};
struct D : B {
    void f() override {}
};
void g(B& b) {
    Text s = LONG_TEXT;
    sink(s);
    b.f();
    show(s);
}
int main() {
    D d;
    g(d);
}
