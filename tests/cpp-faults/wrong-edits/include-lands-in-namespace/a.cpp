// x.inl gets `#include <utility>`, which lands inside `namespace app`; the -DLEAN build no longer compiles.
// build: g++ -std=c++20 -DLEAN -fsanitize=address *.cpp
#include "s.h"
#ifndef LEAN
#include <utility>
#endif
namespace app {
#include "x.inl"
}
int main(){app::f("a");}
