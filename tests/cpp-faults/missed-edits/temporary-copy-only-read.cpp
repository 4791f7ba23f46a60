// An expression makes a copy, which is only read.
#include <any>
#include <cstdio>
#include <string>
#include <vector>

using Row = std::vector<int>;
static int weigh(const std::string& text) { return text.size(); }

static int all(std::string& text, const std::string* maybe, const Row* rows, std::any& held) {
    int sum = std::string(text).size();  // expect: edit
    sum += weigh(static_cast<std::string>(*maybe));  // expect: edit
    sum += std::string(*maybe).find('x');  // expect: edit
    sum += weigh(std::string(text.begin(), text.end()));  // expect: edit
    for (int cell : std::any_cast<Row>(held)) sum += cell;  // expect: edit
    sum += std::any_cast<Row>(held)[0];  // expect: edit
    const Row& row = rows ? *rows : Row();  // expect: edit
    std::string name = !maybe ? "" : *maybe;  // expect: edit
    return sum + row.size() + name.size();
}

static int several(const std::vector<std::string>& words) {
    std::string first = words[0], second = words[1];  // expect: edit
    const std::string made = first + second, third = words[1];  // expect: edit
    return first.size() + second.size() + made.size() + third.size();
}

int main() {
    std::string text = "text";
    std::any held = Row{1, 2};
    std::printf("%d %d\n", all(text, &text, nullptr, held), several({"a", "b"}));
}
