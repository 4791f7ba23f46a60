// Two overloads with one body differ in a default argument.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show_number(long n) { std::printf("%ld ", n); }
struct B {
    std::vector<Text> v;
    void add(const Text& s, int n = 1) {
        v.push_back(s);
        show_number(n);
    }
    void add(Text&& s, int n = 2) {
        v.push_back(std::move(s));
        show_number(n);
    }
};
int main() {
    B b;
    Text s = LONG_TEXT;
    b.add(s);
}
