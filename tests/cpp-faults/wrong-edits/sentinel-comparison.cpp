// A loop runs its sentinel's comparison.
#include <cstdio>
#include <string>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
void show_number(long n) { std::printf("%ld ", n); }
Text g = LONG_TEXT;
struct It {
    int i;
    int operator*() const { return i; }
    It& operator++() {
        ++i;
        return *this;
    }
};
struct E {
    bool operator==(const It& x) const {
        g = "z";
        return x.i == 1;
    }
};
struct R {
    It begin() { return {0}; }
    E end() { return {}; }
};
int main() {
    Text c = g;
    for (int x : R{}) show_number(x);
    show(c);
}
