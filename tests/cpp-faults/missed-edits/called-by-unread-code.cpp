// A parameter that is only read becomes a const& even if another build calls its function, since any argument will do.
#include <cstdio>
#include <string>

static char letter(std::string input, std::size_t& at) { return input[at++]; }  // expect: edit

int main() {
    const std::string text(40, 't');
    std::size_t at = 0;
    std::putchar(letter(text, at));
#ifdef TWICE
    std::putchar(letter(text, at));
#endif
    std::puts(text.c_str());
}
