// An instantiation shows its attribute, and none of its members.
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
template <class F>
struct [[nodiscard]] G {
    F f;
    ~G() { f(); }
};
template <class F>
G(F) -> G<F>;
int main() {
    Text s = LONG_TEXT;
    G g{[&] { show(s); }};
    sink(s);
}
