// Each std::function takes a value, and something that it may run changes the argument.
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

using Text = std::string;
static Text text(int n) { return Text(40, char('a' + n)); }
static void show(const Text& it) { std::puts(it.c_str()); }

static void changes_capture() {
    Text word = text(1);
    std::function<void(Text)> print = [&](const Text& it) { word.clear(); show(it); };
    print(word);
}
static void changes_in_recursion() {
    std::vector<Text> words{text(2)};
    std::function<void(Text, int)> print = [&](const Text& it, int depth) {
        if (depth) print(text(3), 0); else words.clear();
        show(it);
    };
    print(words[0], 1);
}
static void is_reassigned() {
    Text word = text(4);
    std::function<void(Text)> print = [](const Text& it) { show(it); };
    print(word);
    print = [&](const Text& it) { word.clear(); show(it); };
    print(word);
}
static void is_reassigned_by_another_name() {
    Text word = text(5);
    std::function<void(Text)> print = [](const Text& it) { show(it); };
    [&word, &same = print] { same = [&](const Text& it) { word.clear(); show(it); }; }();
    print(word);
}
static void operand_changes_it() {
    Text word = text(6);
    std::function<void(int, Text)> print = [](int, const Text& it) { show(it); };
    print((word.clear(), 1), word);
}
static void takes_the_argument() {
    std::vector<int> numbers(3);
    std::function<void(std::vector<int>)> print = [](const std::vector<int>& it) { std::printf("%zu\n", it.size()); };
    print(numbers);
    print(std::move(numbers));
    std::printf("%zu\n", numbers.size());  // sysm: allow
}

int main() {
    changes_capture();
    changes_in_recursion();
    is_reassigned();
    is_reassigned_by_another_name();
    operand_changes_it();
    takes_the_argument();
}
