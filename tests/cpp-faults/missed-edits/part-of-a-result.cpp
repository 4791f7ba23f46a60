// Each caller keeps one part of what a lookup returns, and the rest is copied for nothing.
#include <cstdio>
#include <string>
#include <variant>
#include <vector>

struct Token { std::string text; std::vector<int> places; };
using Value = std::variant<int, Token>;
struct Cursor {
    std::vector<Token> tokens{Token{std::string(40, 'a'), std::vector<int>(9)}};
    std::vector<Value> values{tokens[0]};
    auto peek() const -> Token { return tokens.at(0); }  // expect: edit
    auto value() const -> Value { return values.at(0); }  // expect: edit
};

int main() {
    Cursor cursor;
    std::string made = cursor.peek().text, assigned;
    assigned = cursor.peek().text;
    const auto token{std::get<Token>(cursor.value())};
    made += "b";
    std::printf("%zu\n", made.size() + assigned.size() + token.places.size());
}
