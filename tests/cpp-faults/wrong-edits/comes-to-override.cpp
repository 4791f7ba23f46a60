// With another parameter, a method would override one that a template hides from sight.
#include <cstdio>
#include <string>
template <class T> struct Base { virtual void take(const T&) { std::puts("base"); } };
struct Derived : Base<std::string> {
    using Base::take;
    void take(std::string text) { std::puts(text.c_str()); }
};
int main() {
    Derived derived;
    static_cast<Base<std::string>&>(derived).take("text");
}
