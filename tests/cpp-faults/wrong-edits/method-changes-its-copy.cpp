// Each parameter is used by something that isn't const, and a reference would show in the caller's object.
#include <cstdio>
#include <string>
#include <vector>

struct Table {
    std::vector<std::string> rows{std::string(40, 'a')};
    std::size_t size() { return rows.size(); }
    std::size_t grow() { rows.emplace_back(); return rows.size(); }
    std::string& first() { return rows[0]; }
    std::size_t hidden() { return grow(); }
    virtual std::size_t visit() { return grow(); }
};
static Table shared;

static void grows(Table table) { table.grow(); }
static void writes_through(Table table) { table.first() = "b"; }
static void calls_on(Table table) { table.hidden(); }
static void dispatches(Table table) { Table& same = table; same.visit(); }
static void binds(Table table) { auto& rows = table.rows; rows.clear(); }
static void captures(Table table) { [&]() mutable { table.grow(); }(); }
static std::size_t sees_change(Table table) { shared.grow(); return table.size(); }
static void iterates(std::vector<int> all) { for (std::vector<int>::iterator it = all.begin(); it != all.end(); ++it) ++*it; }
static int which(int&) { return 1; }
static int which(const int&) { return 2; }
static int chooses(std::vector<int> all) { std::vector<int>::iterator it = all.begin(); return which(*it); }

int main() {
    Table table;
    grows(table);
    writes_through(table);
    calls_on(table);
    dispatches(table);
    binds(table);
    captures(table);
    std::vector<int> all{1};
    iterates(all);
    const std::size_t size = sees_change(shared);
    std::printf("%zu %s %zu %d %d\n", table.size(), table.first().c_str(), size, chooses(all), all[0]);
}
