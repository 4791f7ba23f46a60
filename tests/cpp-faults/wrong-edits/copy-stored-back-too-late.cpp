// Something sees the original between the change to its copy and the store, or the store may not happen.
#include <cstdio>
#include <map>
#include <string>
#include <vector>

using Row = std::vector<int>;
using Table = std::map<int, Row>;

static void reads_the_original(Table& table) {
    auto row = table[0];
    row.push_back(1);
    row.push_back(table.begin()->second.size());
    table[0] = row;
}

static void reads_it_by_another_name(Table& table, const Row& same) {
    auto row = table[0];
    row.push_back(1);
    row.push_back(same.size());
    table[0] = row;
}

static void reads_a_new_reference(Table& table) {
    Row old = table[0];
    auto row = table[0];
    row.push_back(1);
    row.push_back(old.size());
    table[0] = row;
}

static void assigns_from_a_part(Table& table, const int& first) {
    auto row = table[0];
    row[0] += 5;
    row[1] = first;
    table[0] = row;
}

static void throws_between(Table& table, Row other) {
    auto row = table[0];
    row.push_back(1);
    row.push_back(other.at(9));
    table[0] = row;
}

static void changes_its_key(Table& table, int key) {
    auto row = table[key];
    row.push_back(1);
    key++;
    table[key] = row;
}

static void goes_on(Table& table) {
    auto row = table[0];
    row.push_back(1);
    table[0] = row;
    row.clear();
}

int main() {
    Table table{{0, {1, 2}}};
    reads_the_original(table), reads_it_by_another_name(table, table[0]), reads_a_new_reference(table);
    assigns_from_a_part(table, table[0][0]), changes_its_key(table, 0), goes_on(table);
    try {
        throws_between(table, {});
    } catch (...) {
    }
    for (const auto& [key, row] : table)
        for (int cell : row) std::printf("%d:%d ", key, cell);
}
