// An aggregate that is given its first members in parentheses still initialises the others.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
std::string state(40, 'a');
int change() { return state[0]++; }
struct Both { int given; int implied = change(); };
int main() {
    std::string before = state;  // expect: copy before
    Both both(1);
    std::puts(before.c_str());
    return both.given - 1;
}
