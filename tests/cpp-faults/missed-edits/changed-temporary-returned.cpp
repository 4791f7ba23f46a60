// An operator changes a temporary, and the reference that it gives is copied into the result.
#include <cstdio>
#include <string>
#include <vector>

struct Sum {
    std::vector<int> cells;
    Sum& operator+=(const Sum& other) {
        cells.insert(cells.end(), other.cells.begin(), other.cells.end());
        return *this;
    }
    Sum with(const Sum& ones) const { return (Sum(*this) += ones); }  // expect: edit
};

static Sum operator+(const Sum& left, const Sum& right) {
    return Sum(left) += right;  // expect: edit
}

static std::string suffixed(const std::string& name) {
    return std::string(name).append(".txt");  // expect: edit
}

int main() {
    const Sum sum{{1, 2}};
    std::printf("%zu %s\n", (sum + sum.with(sum)).cells.size(), suffixed("a").c_str());
}
