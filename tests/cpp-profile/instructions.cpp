// Each marked line copies, and no other does.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

struct Tree {
    std::vector<Tree> children;
};

struct Box {
    explicit Box(int depth) : text(40, 'b'), inner(depth ? new Box(depth - 1) : nullptr) {}
    Box(const Box& other) : inner(other.inner ? other.inner->clone() : nullptr) {}
    __attribute__((noinline)) Box* clone() const { return new Box(*this); }
    std::string text;
    std::unique_ptr<Box> inner;
};

__attribute__((noinline)) size_t use(const void* any) {
    asm volatile("" : : "r"(any) : "memory");
    return 1;
}

int main() {
    const auto shared = std::make_shared<int>(1);
    const std::string word = "short";
    Tree tree;
    Tree* last = &tree;
    for (int i = 0; i < 100; i++) last = &last->children.emplace_back();
    const Box box(100);
    size_t total = 0;
    for (int i = 0; i < 100; i++) {
        std::shared_ptr<int> share = shared;  // copies
        std::string small = word;  // copies
        Tree deep = tree;  // copies
        Box boxed = box;  // copies
        total += use(&share) + use(&small) + use(&deep) + use(&boxed);
    }
    std::printf("%zu\n", total);
}
