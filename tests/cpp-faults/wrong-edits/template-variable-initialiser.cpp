// The initialiser of a variable template, or of a template's static member, calls a function too.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
std::string state(40, 'a');
int change() { return state[0]++; }
bool differs(std::string text) { change(); return text != state; }  // expect: copy text
bool also_differs(std::string text) { change(); return text != state; }  // expect: copy text
bool registers(std::string text) { change(); return std::printf("%d\n", text != state); }  // expect: copy text
template <class T> struct Registered { static bool done; };
template <class T> bool Registered<T>::done = registers(sizeof(T) ? state : state);
template struct Registered<std::string>;
template <class T> bool variable = differs(state);
template <class T> struct Holder { static inline bool member = also_differs(state); };
int main() {
    std::string own = "own";
    registers(own);
    std::printf("%d %d %d %d\n", variable<int>, Holder<int>::member, differs(own), also_differs(own));
}
