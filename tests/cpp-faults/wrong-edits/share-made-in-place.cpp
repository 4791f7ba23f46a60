// A container makes a share from a pointer, and the deleter that it is given reads what looks dead.
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

using Text = std::string;
static void show(const Text& s) { std::printf("[%s]\n", s.c_str()); }
static void sink(Text s) { show(s += '.'); }
static void finish(Text* s) { show(*s); }

static void captured() {
    Text s(40, 'a');
    std::optional<std::shared_ptr<int>> last;
    last.emplace(nullptr, [&](int*) { show(s); });
    sink(s);
}

static void lent() {
    Text s(40, 'b');
    std::vector<std::shared_ptr<Text>> all;
    all.emplace_back(&s, finish);
    sink(s);
}

static void owned() {
    std::vector<std::shared_ptr<Text>> all;
    all.emplace_back(new Text(40, 'c'), [](Text* s) { show(*s), delete s; });
    sink(*all[0]);
}

int main() { captured(), lent(), owned(); }
