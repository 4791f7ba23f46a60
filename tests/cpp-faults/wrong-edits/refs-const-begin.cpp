// A loop over a const range calls another `begin`.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>
using Text = std::string;
using V = std::vector<int>;
void show_number(long n) { std::printf("%ld ", n); }
struct B {
    V v;
    int* begin() { return v.data(); }
    int* end() { return v.data() + 2; }
    const int* begin() const { return v.data(); }
    const int* end() const { return v.data() + 1; }
};
int main() {
    B a{{1, 2}};
    B c = a;
    for (int x : c) show_number(x);
    show_number(a.v[0]);
}
