// The parameter is moved into, which a `const&` isn't.
#include <algorithm>
#include <cstdio>
#include <iterator>
#include <vector>
int main() {
    std::vector<std::vector<int>> rows{{1, 2}};
    std::for_each(std::make_move_iterator(rows.begin()), std::make_move_iterator(rows.end()),
                  [](std::vector<int> row) { std::printf("%zu\n", row.size()); });
    std::printf("%zu\n", rows[0].size());
}
