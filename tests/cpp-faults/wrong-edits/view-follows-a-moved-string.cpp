// A long string keeps its buffer when it is moved, so an older view of it leads into the variable that took it.
#include <cstdio>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using Text = std::string;
static void show(std::string_view s) { std::printf("[%.*s]\n", int(s.size()), s.data()); }
static void sink(Text s) { show(s.replace(0, 1, "!")); }

struct Lexer {
    Text buffer = Text(40, 'a');
    std::string_view token = buffer;
    Text take() { return std::move(buffer); }
    void flush() {
        Text old = std::move(buffer);
        buffer.clear();
        sink(old);
        show(token);
    }
};

static void taken_by_a_method() {
    Lexer lexer;
    const char* start = lexer.buffer.c_str();
    Text all = lexer.take();
    sink(all);
    show(start);
}

static std::vector<Text> stack{Text(40, 'b')};
static const char* top = stack.back().c_str();
static void popped() {
    Text last = std::move(stack.back());
    stack.pop_back();
    sink(last);
    show(top);
}

int main() { Lexer().flush(), taken_by_a_method(), popped(); }
