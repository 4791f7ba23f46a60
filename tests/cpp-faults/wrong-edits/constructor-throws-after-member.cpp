// A constructor that throws destroys the members that it has made.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
std::string state(40, 'a');
int change() { return state[0]++; }
struct Member { ~Member() { change(); } };
struct Written { Member member; Written() { throw 1; } };
struct Fails { Fails() { throw 1; } };
struct Implicit { Member member; Fails fails; };
template <class T> void make() { new T; }
void written() {
    std::string before = state;  // expect: copy before
    try { make<Written>(); } catch (int) {}
    std::puts(before.c_str());
}
void implicit() {
    std::string before = state;  // expect: copy before
    try { make<Implicit>(); } catch (int) {}
    std::puts(before.c_str());
}
int main() { written(); implicit(); }
