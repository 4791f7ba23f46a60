// Text that another build compiles holds back only the references whose sources it can reach.
#include <cstdio>
#include <string>
#include <string_view>

#ifdef TRACE
#define NOTE(text) std::puts(text)
#else
#define NOTE(text)
#endif

static std::size_t width(std::string name) {  // expect: edit
    NOTE("width");
    return name.size();
}

static std::size_t local(int count) {
    const std::string whole(count, 'a');
    const std::string copy = whole;  // expect: edit
#ifdef TRACE
    std::puts("local");
#endif
    return copy.size() + whole.size();
}

struct Token { std::string_view file; std::string text; };
static std::size_t length(Token token) { return token.file.size() + token.text.size(); }  // expect: edit

int main() {
    const std::string name(40, 'n');
    const Token token{"a.txt", name};
    std::printf("%zu %zu %zu\n", width(name), local(40), length(token));
    std::printf("%zu\n", name.size() + token.text.size());
}
