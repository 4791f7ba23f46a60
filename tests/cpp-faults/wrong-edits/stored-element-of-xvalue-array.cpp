// With --signatures, `Result` takes its text by value. An element of an rvalue array is an rvalue, so the idle
// `std::move` comes to move. Prints an empty line.
#include <cstdio>
#include <string>
#include <utility>

struct Result {
    Result(const std::string& text) : text_(text) {}
    std::string text_;
};
struct Row {
    std::string cells[2];
};

int main() {
    Row row{{"a text that is too long to be short", "b"}};
    Result first(std::move(row).cells[0]);
    std::puts(row.cells[0].c_str());
    Result other(std::string(30, 'x'));
}
