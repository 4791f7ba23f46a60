// The method is virtual in the test build, whose mock changes the source.
// args: .
// build: g++ -std=c++20 -I. -fsanitize=address -DALT t/t.cpp
#include "p.h"
#include "a.h"
int main() {
    Db d;
    d.run();
}
