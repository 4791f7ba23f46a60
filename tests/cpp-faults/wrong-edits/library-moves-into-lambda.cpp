// A library passes on the caller's rvalue, so a parameter by value empties the caller's object.
#include <cstdio>
#include <functional>
#include <memory>
#include <vector>

using Rows = std::vector<int>;
static void count(Rows rows) { std::printf("%zu\n", rows.size()); }
struct Counted { explicit Counted(Rows rows) { std::printf("%zu\n", rows.size()); } };

int main() {
    Rows pending[4] = {{1}, {1}, {1}, {1}};
    std::function<void(Rows&&)> erased = [](Rows rows) { std::printf("%zu\n", rows.size()); };
    erased(std::move(pending[0]));
    std::invoke([](Rows rows) { std::printf("%zu\n", rows.size()); }, std::move(pending[1]));
    std::invoke(count, std::move(pending[2]));
    auto counted = std::make_unique<Counted>(std::move(pending[3]));
    for (const Rows& rows : pending) std::printf("%zu ", rows.size());
}
