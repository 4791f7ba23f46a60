// The library writes views through a plain pointer, or returns what a lambda made.
#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>
template <class T> static void save(T value) { T kept = std::move(value); }
static void arguments() {
    std::vector<std::string> args{std::string(40, 'a')};
    const char* argv[2] = {};
    std::ranges::transform(args, argv, [](const std::string& s) { return s.c_str(); });
    save(args);  // expect: keep args used-again
    std::puts(argv[0]);
}
static void views() {
    std::vector<std::string> names{std::string(40, 'b')};
    std::array<std::string_view, 1> views;
    std::ranges::copy(names, views.begin());
    save(names);  // expect: keep names used-again
    std::printf("%c\n", views[0][0]);
}
struct Cursor { std::string::const_iterator at; };
static void applied() {
    std::tuple<std::string> row{std::string(40, 'c')};
    Cursor cursor = std::apply([](const std::string& s) { return Cursor{s.begin()}; }, row);
    save(row);  // expect: keep row used-again
    std::printf("%c\n", *cursor.at);
}
int main() { arguments(); views(); applied(); }
