// Each mark gives a line's allocations that are copies, and the least flag that removes them.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "catalogue.h"

#define APART __attribute__((noinline))

namespace {
struct Row {
    std::string name;
    std::vector<std::string> tags;
};

// It has no move, so a growing vector copies it.
struct Legacy {
    explicit Legacy(int) : text(40, 'l') {}
    Legacy(const Legacy& other) : text(other.text) {}
    std::string text;
};

size_t total = 0;

APART void use(const std::string& text) { total += text.size() + text[0]; }

APART size_t measure(std::string text) { return text.size() + text[1]; }

APART void moves() {
    std::vector<Row> rows;
    for (int i = 0; i < 10; i++) {
        Row row;
        row.name.assign(40, 'r');
        row.tags.emplace_back(50, 't');
        rows.push_back(row);  // copies 30 infer
    }
    for (Row row : rows) {  // copies 30 --refs
        use(row.name);
    }
    std::vector<Row> twice = rows;  // copies 31 stays
    twice[0].name[0] = 'x';
    use(twice[0].name);
    use(rows[0].name);
}

APART void arguments(const std::string& base) {
    for (int i = 0; i < 11; i++) {
        total += measure(base);  // copies 11 --signatures
    }
    for (int i = 0; i < 12; i++) {
        total += width(base);  // copies 12 --signatures
    }
}

APART void assignments() {
    for (int i = 0; i < 13; i++) {
        std::string made(60, 'm'), target;
        target = made;  // copies 13 infer
        use(target);
    }
}

APART void new_values(const std::string& base) {
    std::vector<std::string> grown;
    std::vector<Legacy> old;
    for (int i = 0; i < 14; i++) {
        grown.push_back(base + "!");
        grown.push_back(base.substr(1));
        grown.emplace_back("a literal that is too long to fit in the string itself");
        old.emplace_back(i);
    }
    use(grown.back());
    use(old.back().text);
}

APART void both_on_one_line() {
    std::map<int, std::string> table;
    for (int i = 0; i < 15; i++) {
        std::string value(70, 'v');
        table.emplace(i, value);  // copies 15 infer
    }
    std::vector<std::string> all;
    for (int i = 0; i < 16; i++) {
        all.push_back(table.at(i % 15));  // copies 16 stays
    }
    use(all.back());
}

APART void wrapped() {
    for (int i = 0; i < 17; i++) {
        std::string inner(45, 'i');
        std::optional<std::string> maybe = inner;  // copies 17 infer
        use(*maybe);
        Legacy first(i);
        Legacy second = first;  // copies 17 stays
        second.text[0] = 'x';
        use(first.text);
        use(second.text);
    }
}

APART void comparators() {
    std::vector<std::string> words(1, std::string(30, 'w'));  // copies 1 stays
    for (int i = 0; i < 18; i++) {
        total += std::count_if(words.begin(), words.end(), [](std::string word) { return word[0] == 'w'; });  // copies 18 --refs
    }
}

APART void members(const std::string& base) {
    for (int i = 0; i < 19; i++) {
        Catalogue catalogue;
        catalogue.rename(base);
        total += catalogue.title().size();
        catalogue.add(std::string(80, 'e'));
    }
}

struct Label { explicit Label(int) : text(40, 'l') {}
    std::string text;
};

APART void captured() {
    std::string kept(40, 'k');
    std::function<size_t()> size = [kept] { return kept.size() + kept[0]; };  // copies 1 infer
    total += size();
}

APART void converted() {
    Label first(1);
    Label second = first;  // copies 1 infer
    second.text[0] = 'x';
    use(second.text);
    std::map<int, std::string> table;
    table[1].assign(40, 'a');
    table[2].assign(40, 'b');
    for (const std::pair<int, std::string>& entry : table) {  // copies 2 --refs
        use(entry.second);
    }
}
}  // namespace

int main() {
    const std::string base(40, 'b');
    moves();
    arguments(base);
    assignments();
    new_values(base);
    both_on_one_line();
    wrapped();
    comparators();
    members(base);
    captured();
    converted();
    std::printf("total %zu\n", total);
}
