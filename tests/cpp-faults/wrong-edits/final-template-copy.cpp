// A final class template has a hand-written copy all the same.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
template <class T>
struct B final {
    T v;
    B(T x) : v(std::move(x)) {}
    B(const B& o) : v(o.v + "c") {}
    B(B&&) = default;
};
struct W {
    B<Text> b;
};
int main() {
    W a{Text(LONG_TEXT)};
    std::vector<W> v;
    v.push_back(a);
    show(v[0].b.v);
}
