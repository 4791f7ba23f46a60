// A field, a local variable, a macro, a parameter and an overrider each have another definition in another build.
// build: g++ -std=c++20 -fsanitize=address -DOTHER *.cpp
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

std::vector<std::string> all;
std::string_view kept;
void show(std::string_view text) { std::printf("%.*s\n", (int)text.size(), text.data()); }

struct Row {
#ifdef OTHER
    std::string_view title;
#else
    std::string title;
#endif
};
void field() {
    std::string line = "field";
    Row row{line};
    all.push_back(line);
    show(row.title);
}

void local() {
#ifdef OTHER
    std::string_view title;
#else
    std::string title;
#endif
    std::string line = "local";
    title = line;
    all.push_back(line);
    show(title);
}

#ifdef OTHER
#define TEXT std::string_view
#define NOTE(text) (kept = text)
constexpr bool is_view = true;
#else
#define TEXT std::string
#define NOTE(text) show(text)
constexpr bool is_view = false;
#endif
void macro_type() {
    std::string line = "macro";
    TEXT title = line;
    all.push_back(line);
    show(title);
}
void macro_call() {
    std::string line = "call";
    NOTE(line);
    all.push_back(line);
    show(kept);
}

using Chosen = std::conditional_t<is_view, std::string_view, std::string>;
Chosen same(const std::string& text) { return text; }
void result() {
    std::string line = "result";
    auto title = same(line);
    all.push_back(line);
    show(title);
}

struct Sink {
    virtual ~Sink() = default;
    virtual void put(const std::string&) {}
};
#ifdef OTHER
struct Keeper : Sink {
    void put(const std::string& text) override { kept = text; }
};
Keeper sink;
#else
Sink sink;
#endif
void overrider(Sink& to) {
    std::string line = "overrider";
    to.put(line);
    all.push_back(line);
    show(kept);
}

int main() {
    field(), local(), macro_type(), macro_call(), result(), overrider(sink);
}
