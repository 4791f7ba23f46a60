// A loop runs its iterator's destructor.
#include <cstdio>
#include <string>
#include <utility>
using Text = std::string;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
void show_number(long n) { std::printf("%ld ", n); }
void sink(Text s) {
    s += "!";
    show(s);
}
struct It {
    int i;
    const Text* p;
    ~It() {
        if (p) show(*p);
    }
    int operator*() const { return i; }
    It& operator++() {
        ++i;
        return *this;
    }
    bool operator!=(int n) const { return i != n; }
};
struct R {
    const Text* p;
    It begin() { return {0, p}; }
    int end() { return 1; }
};
int main() {
    Text s = LONG_TEXT;
    for (int x : R{&s}) {
        show_number(x);
        sink(s);
        break;
    }
}
