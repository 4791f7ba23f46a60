// An unbuilt test gives the getter's name to a macro that calls it.
// args: .
// build: g++ -std=c++20 -I. -fsanitize=address t/t.cpp
#include "p.h"
#include "a.h"
int main() {
    I i;
    show(i.get());
}
