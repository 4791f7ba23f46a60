// As a `const&`, each first lambda would lose to the second, in an overload set that other code builds.
#include <cstdio>
#include <functional>
#include <string>
#include <tuple>
template <class... T> struct Overloaded : T... { using T::operator()...; };
template <class... T> Overloaded(T...) -> Overloaded<T...>;
template <class F> void offer(F first) {
    std::string text(40, 'x');
    Overloaded{first, [](auto&&) { std::puts("other"); }}(text);
}
struct Offer {
    template <class F> void operator()(F first) const { offer(first); }
};
static void by_a_template() { offer([](std::string text) { std::puts(text.c_str()); }); }
static void by_a_variable() {
    auto print = [](std::string text) { std::puts(text.c_str()); };
    offer(print);
}
static void by_the_library() { std::invoke(Offer(), [](std::string text) { std::puts(text.c_str()); }); }
static void by_another_lambda() {
    std::invoke([](auto first) { offer(first); }, [](std::string text) { std::puts(text.c_str()); });
}
static void by_a_tuple() { std::apply(Offer(), std::make_tuple([](std::string text) { std::puts(text.c_str()); })); }
static auto made() { return [](std::string text) { std::puts(text.c_str()); }; }
int main() {
    by_a_template();
    by_a_variable();
    by_the_library();
    by_another_lambda();
    by_a_tuple();
    offer(made());
}
