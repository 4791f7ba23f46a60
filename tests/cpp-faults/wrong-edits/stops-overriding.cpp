// The override is a template's, and wouldn't change with the method.
#include <cstdio>
#include <string>
struct Base { virtual void take(std::string text) { std::puts(text.c_str()); } };
template <class T> struct Derived : Base {
    using Base::take;
    void take(T) { std::puts("derived"); }
};
int main() {
    Derived<std::string> derived;
    std::string text(40, 'x');
    static_cast<Base&>(derived).take(text);
}
