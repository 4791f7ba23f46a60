// As a `const&`, the first lambda would lose to the second.
#include <cstdio>
#include <string>
#include <variant>
template <class... T> struct Overloaded : T... { using T::operator()...; };
template <class... T> Overloaded(T...) -> Overloaded<T...>;
int main() {
    std::variant<std::string, int> value = std::string(40, 'x');
    std::visit(Overloaded{[](std::string text) { std::puts(text.c_str()); }, [](auto&&) { std::puts("other"); }}, value);
}
