// Each function only reads its parameter, but another build counts on that being a value.
// build: g++ -std=c++20 -DOTHER -fsanitize=address *.cpp
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

using Numbers = std::vector<int>;

void aliased(std::string in, std::string& out) { out = "changed"; std::puts(in.c_str()); }
void emptied(Numbers in) { std::printf("%zu\n", in.size()); }
void pointed(std::string in) { std::puts(in.c_str()); }
void declared(std::string in) { std::puts(in.c_str()); }
void ordered(int, std::string in) { std::puts(in.c_str()); }
void overloaded(std::string in) { std::puts(in.c_str()); }
template <class T> void overloaded(T&) { std::puts("template"); }
int change(std::string& text) { text = "changed"; return 0; }

int main() {
    const std::string fixed(40, 'f');
    const Numbers numbers{1};
    std::string out;
    aliased(fixed, out), emptied(numbers), pointed(fixed), declared(fixed), ordered(0, fixed), overloaded(fixed);
    std::printf("%s %zu\n", fixed.c_str(), numbers.size());
#ifdef OTHER
    std::string text(40, 't'), second = text, third = text;
    Numbers given{1, 2};
    aliased(text, text);
    emptied(std::move(given));
    std::printf("%zu\n", given.size());
    void (*pointer)(std::string) = pointed;
    pointer(text);
    void declared(std::string);
    declared(text);
    ordered(change(second), second);
    overloaded(third);
#endif
}
