// The real macro is in a header that only the other build includes; this one has an #ifndef fallback.
// args: .
// build: g++ -std=c++20 -I. -fsanitize=address -DALT main.cpp
#include "p.h"
#include "l.h"
int main() {
    std::string s = text();
    keep(s);
    TRACE();
}
