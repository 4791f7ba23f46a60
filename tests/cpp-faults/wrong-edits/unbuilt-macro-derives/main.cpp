// An unbuilt test derives through a macro, and omits override.
// args: .
// build: g++ -std=c++20 -I. -fsanitize=address t/t.cpp
#include "p.h"
#include "a.h"
int main() {
    I i;
    i.run();
}
