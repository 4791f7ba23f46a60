// With --signatures, `Result` takes its text by value, so `return text;` comes to move from the `&&` parameter (C++20's
// implicit move). The caller reads the element after its idle `std::move`, and prints an empty line.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

struct Result {
    Result(const std::string& text) : text_(text) {}
    std::string text_;
};

Result wrap(std::string&& text) { return text; }

int main() {
    std::vector<std::string> lines{"a text that is too long to be short"};
    wrap(std::move(lines[0]));
    std::puts(lines[0].c_str());
    Result other(std::string(30, 'x'));
}
