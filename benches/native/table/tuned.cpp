// Edit distances in one flat table, which all the pairs use in turn.
#include "../common.h"

#include <algorithm>
#include <vector>

namespace {

using Sequence = std::vector<int>;

void fill_sequence(Sequence& letters, int seed) {
    Generator random(seed);
    for (int& letter : letters) {
        letter = random(5);
    }
}

int mismatch(int a, int b) { return a == b ? 0 : 1; }

void fill_distances(std::vector<int>& table, const Sequence& from, const Sequence& to) {
    const std::size_t width = to.size() + 1;
    for (std::size_t j = 0; j < width; ++j) {
        table[j] = static_cast<int>(j);
    }
    for (std::size_t i = 0; i < from.size(); ++i) {
        const int* above = &table[i * width];
        int* row = &table[(i + 1) * width];
        const int letter = from[i];
        int left = static_cast<int>(i + 1);
        row[0] = left;
        for (std::size_t j = 0; j < to.size(); ++j) {
            // NOLINTNEXTLINE(modernize-min-max-use-initializer-list): only the outer one waits for `left`.
            left = std::min(std::min(above[j] + mismatch(letter, to[j]), above[j + 1] + 1), left + 1);
            row[j + 1] = left;
        }
    }
}

std::size_t count_gaps(const std::vector<int>& table, const Sequence& from, const Sequence& to) {
    const std::size_t width = to.size() + 1;
    std::size_t gaps = 0;
    std::size_t i = from.size();
    std::size_t j = to.size();
    while (i > 0 && j > 0) {
        const std::size_t here = i * width + j;
        if (table[here] == table[here - width - 1] + mismatch(from[i - 1], to[j - 1])) {
            --i;
            --j;
        } else if (table[here] == table[here - width] + 1) {
            --i;
            ++gaps;
        } else {
            --j;
            ++gaps;
        }
    }
    return gaps + i + j;
}

} // namespace

int main(int argc, char** argv) {
    const std::size_t size = size_argument(argc, argv);
    Sequence from(size);
    Sequence to(size);
    std::vector<int> table((size + 1) * (size + 1));
    long distance = 0;
    std::size_t gaps = 0;
    for (int pair = 0; pair < 300; ++pair) {
        fill_sequence(from, 2 * pair);
        fill_sequence(to, 2 * pair + 1);
        fill_distances(table, from, to);
        distance += table.back();
        gaps += count_gaps(table, from, to);
    }
    std::printf("summary = {distance = %ld, gaps = %zu}\n", distance, gaps);
}
