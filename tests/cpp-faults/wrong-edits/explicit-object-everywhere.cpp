// C++23: a method, a lambda and a library's call with an explicit object parameter, and `if consteval`.
// args: . -- -std=c++23
// build: clang++-19 -std=c++23 *.cpp
#include <algorithm>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

std::vector<std::string> all;
void show(std::string_view text) { std::printf("%.*s\n", (int)text.size(), text.data()); }
struct Keeper {
    void keep(this Keeper& self, const std::string& text) { self.kept = text; }
    void operator()(this Keeper& self, const std::string& text) { self.kept = text; }
    static void operator[](int, const std::string& text) { last = text; }
    std::string_view kept;
    static inline std::string_view last;
};

void method() { Keeper keeper; std::string s = "method"; keeper.keep(s); all.push_back(s); show(keeper.kept); }
void subscript() { Keeper keeper; std::string s = "subscript"; keeper[0, s]; all.push_back(s); show(Keeper::last); }
void library() {
    std::vector<std::string> words{"library"};
    Keeper keeper = std::for_each(words.begin(), words.end(), Keeper{});
    { std::vector<std::vector<std::string>> brief; brief.push_back(words); }
    show(keeper.kept);
}
void lambda() {
    std::string s = "before";
    auto change = [&](this auto&& self, int depth) -> void { if (depth) self(depth - 1); else s = "after"; };
    std::string old = s;
    change(1);
    show(old);
}
constexpr void branch(std::string s) {
    std::string own = s;
    own += '!';
    if consteval { s.clear(); } else { show(s); }
}

int main() { method(), subscript(), library(), lambda(), branch("consteval"); }
