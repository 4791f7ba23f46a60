// Plain uses after a move: a result, a dereference, and a pointer and a view into the source.
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

void store(std::vector<int>);
void store(std::string);

std::vector<int> returned(std::vector<int> rows) {
    store(std::move(rows));
    return rows;  // expect: use-after-move rows
}

int under_an_unrelated_test(bool wanted, std::shared_ptr<int> count) {
    auto taken = std::move(count);
    if (wanted) return *count;  // expect: use-after-move count
    return *taken;
}

bool characters(std::string name) {
    const char* text = name.data();
    store(std::move(name));
    return text[0] == '/';  // expect: use-after-move name
}

int view(std::vector<int> rows) {
    std::span<const int> all = rows;
    store(std::move(rows));
    return all.front();  // expect: use-after-move rows
}
