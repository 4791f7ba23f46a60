// The library picks another constructor for a const argument.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
void show_number(long n) { std::printf("%ld ", n); }
struct T {
    int k;
    T(Text&) : k(1) {}
    T(const Text&) : k(2) {}
};
int main() {
    Text a = LONG_TEXT;
    Text c = a;
    std::vector<T> v;
    v.emplace_back(c);
    show_number(v[0].k);
    show(a);
}
