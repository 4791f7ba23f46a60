// The compiler's own constructors call those of a member, which only another unit instantiates.
#include "box.h"
#include <cstdio>
struct Holder { Box<int> box; };
void makes() {
    std::string before = state;  // expect: copy before
    Holder holder;
    std::puts(before.c_str());
}
void copies(const Holder& holder) {
    std::string before = state;  // expect: copy before
    new Holder(holder);
    std::puts(before.c_str());
}
int main() { makes(); copies(Holder()); }
