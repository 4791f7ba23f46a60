// Once a member's move can't throw, a growing vector moves the member's owner too, and that shows.
#include <cstdio>
#include <deque>
#include <utility>
#include <vector>

using Row = std::vector<int>;
struct Loud {
    Loud() = default;
    Loud(const Loud&) { std::puts("copy"); }
    Loud(Loud&&) noexcept { std::puts("move"); }
};

struct Sibling { const Row sibling; Loud loud; };

struct Constant { const Row constant; };
struct HoldsConstant { Constant part; Loud loud; };

struct Unsure {
    Row row;
    Unsure() = default;
    Unsure(const Unsure& other) : row(other.row) {}
    Unsure(Unsure&& other) : row(std::move(other.row)) {}
};
struct HoldsUnsure { Unsure part; Loud loud; };

class Unread {
    std::deque<Row> unread;
    Loud loud;
public:
    void add(const Row& row) {
        unread.push_back(row);
        std::printf("%zu\n", row.size());
    }
};

template <class T> void grow() {
    std::vector<T> all;
    for (int i = 0; i < 2; ++i) all.push_back(T{});
}

int main() {
    grow<Sibling>(), grow<Constant>(), grow<HoldsConstant>();
    grow<Unsure>(), grow<HoldsUnsure>(), grow<Unread>();
}
