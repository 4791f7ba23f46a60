// Life in two flat grids of bytes, which take turns. The edges wrap around without a division.
#include "../../native/common.h"

#include <vector>

namespace {

using Grid = std::vector<std::uint8_t>;

int before(int i, int side) { return i == 0 ? side - 1 : i - 1; }

int after(int i, int side) { return i == side - 1 ? 0 : i + 1; }

// Gives the population of `next`.
long next_generation(const Grid& grid, Grid& next, int side) {
    const std::size_t width = side;
    long population = 0;
    for (int y = 0; y < side; ++y) {
        const std::uint8_t* above = &grid[before(y, side) * width];
        const std::uint8_t* row = &grid[y * width];
        const std::uint8_t* below = &grid[after(y, side) * width];
        std::uint8_t* next_row = &next[y * width];
        for (int x = 0; x < side; ++x) {
            const int left = before(x, side);
            const int right = after(x, side);
            const int count =
                above[left] + above[x] + above[right] + row[left] + row[right] + below[left] + below[x] + below[right];
            // Three neighbors, or two of a live cell.
            const std::uint8_t alive = (count | row[x]) == 3 ? 1 : 0;
            next_row[x] = alive;
            population += alive;
        }
    }
    return population;
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Generator random(5);
    Grid grid(static_cast<std::size_t>(size) * size);
    for (std::uint8_t& cell : grid) {
        cell = random(7) < 3 ? 1 : 0;
    }
    Grid next(grid.size());
    long digest = 0;
    long population = 0;
    for (int generation = 0; generation < 100; ++generation) {
        population = next_generation(grid, next, size);
        grid.swap(next);
        digest = (digest * 31 + population) % 1000000007;
    }
    std::printf("summary = {digest = %ld, population = %ld}\n", digest, population);
}
