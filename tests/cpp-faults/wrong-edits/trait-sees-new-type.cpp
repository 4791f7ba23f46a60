// Each answer depends on a type that an edit would change.
#include <cstdio>
#include <string>
#include <type_traits>
#include <vector>
template <class F> static void call(F function, std::string& text) {
    std::printf("%d\n", std::is_nothrow_invocable_v<F, std::string&>);
    function(text);
}
static void capture(const std::string& given) {
    std::string text = given + "!";
    auto print = [text] { std::puts(text.c_str()); };
    std::printf("%d\n", std::is_trivially_copyable_v<decltype(print)>);
    print();
    std::puts(text.c_str());
}
static int length(std::string text) noexcept { return int(text.size()); }
static void may_throw(std::string& text) { std::printf("%d %d\n", noexcept(length(text)), length(text)); }
template <class T> static void constant(std::vector<T>& all) {
    const T text = "text";
    std::printf("%d\n", requires { text.clear(); });
    all.push_back(text);
}
int main() {
    std::string text(40, 'x');
    std::vector<std::string> all;
    call([](std::string each) noexcept { std::puts(each.c_str()); }, text);
    capture(text);
    may_throw(text);
    constant(all);
}
