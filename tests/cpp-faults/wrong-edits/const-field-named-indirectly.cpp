// Each const field, or a part of it, picks an overload or keeps a std::move from moving. No other edit is nearby.
#include <cstdio>
#include <iterator>
#include <utility>
#include <vector>

using Row = std::vector<int>;
using Rows = std::vector<Row>;
static Rows kept;
void which(const Row&) { std::puts("const"); }
void which(Row&) { std::puts("mutable"); }
static void size(const Row& row) { std::printf("%zu\n", row.size()); }
template <class T> Row take(T& from) { return std::move(from); }

struct Direct { const Row direct; };
static void run(std::vector<Direct>& all) { which(all[0].direct); }

struct Bound { const Row bound; };
static void run(std::vector<Bound>& all) {
    auto& [row] = all[0];
    kept.push_back(std::move(row));
    size(all[0].bound);
}

struct Deduced { const Row deduced; };
static void run(std::vector<Deduced>& all) { size(take(all[0].deduced)), size(all[0].deduced); }

struct Element { const Rows element; };
static void run(std::vector<Element>& all) {
    kept.push_back(std::move(all[0].element[0]));
    size(all[0].element[0]);
}

struct Range { const Rows range; };
static void run(std::vector<Range>& all) {
    kept.push_back(*std::make_move_iterator(all[0].range.begin()));
    size(all[0].range[0]);
}

struct Watched { const Row watched; };
struct Watcher {
    const Watched* it;
    ~Watcher() { size(it->watched); }
};
static Watched pick(bool first) {
    Watched one{Row(1)}, other{Row(2)};
    Watcher watcher{&one};
    if (first) return one;
    return other;
}
static void run(std::vector<Watched>& all) { all.push_back(pick(true)); }

template <class T, class Field> void run_with() {
    std::vector<T> all;
    all.push_back(T{Field(2, typename Field::value_type(3))});
    run(all);
}

int main() {
    run_with<Direct, Row>(), run_with<Bound, Row>(), run_with<Deduced, Row>();
    run_with<Element, Rows>(), run_with<Range, Rows>(), run_with<Watched, Row>();
}
