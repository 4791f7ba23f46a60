// Expression trees in an arena that is emptied after each. Nodes never change, so trees share them.
#include "../common.h"

#include <vector>

namespace {

constexpr long prime = 1000003;

enum class Kind : std::uint8_t { number, variable, sum, product };
enum Name : std::uint8_t { x, y };

// A number has its value in `left`, and a variable its name.
struct Node {
    Kind kind;
    int left;
    int right;
};

struct Point {
    long x;
    long y;
};

class Arena {
  public:
    void clear() { nodes.clear(); }

    int build(long seed, int depth) {
        Generator random(seed);
        const int choice = random(15);
        if (depth == 0 || choice == 0) {
            const int leaf = random(7);
            return leaf > 3 ? number(random(5)) : add(Kind::variable, leaf < 3 ? x : y, 0);
        }
        const int left = build(random(8000000), depth - 1);
        const int right = build(random(8000000), depth - 1);
        return add(choice < 9 ? Kind::sum : Kind::product, left, right);
    }

    int derivative(int id, Name name) {
        const Node e = nodes[id];
        if (is_leaf(e)) {
            return number(e.kind == Kind::variable && e.left == name ? 1 : 0);
        }
        int left = derivative(e.left, name);
        int right = derivative(e.right, name);
        if (e.kind == Kind::product) {
            left = add(Kind::product, left, e.right);
            right = add(Kind::product, e.left, right);
        }
        return add(Kind::sum, left, right);
    }

    int simplify(int id) {
        const Node e = nodes[id];
        if (is_leaf(e)) {
            return id;
        }
        const int left = simplify(e.left);
        const int right = simplify(e.right);
        return e.kind == Kind::sum ? simple_sum(left, right) : simple_product(left, right);
    }

    [[nodiscard]] long evaluate(int id, const Point& point) const {
        const Node& e = nodes[id];
        switch (e.kind) {
        case Kind::number: return e.left;
        case Kind::variable: return e.left == x ? point.x : point.y;
        case Kind::sum: return (evaluate(e.left, point) + evaluate(e.right, point)) % prime;
        default: return evaluate(e.left, point) * evaluate(e.right, point) % prime;
        }
    }

    [[nodiscard]] long count_nodes(int id) const {
        const Node& e = nodes[id];
        return is_leaf(e) ? 1 : 1 + count_nodes(e.left) + count_nodes(e.right);
    }

  private:
    std::vector<Node> nodes;

    static bool is_leaf(const Node& e) { return e.kind == Kind::number || e.kind == Kind::variable; }

    static bool is_number(const Node& e, int value) { return e.kind == Kind::number && e.left == value; }

    int add(Kind kind, int left, int right) {
        Node& node = nodes.emplace_back();
        node.kind = kind;
        node.left = left;
        node.right = right;
        return static_cast<int>(nodes.size()) - 1;
    }

    int number(long value) { return add(Kind::number, static_cast<int>(value), 0); }

    int simple_sum(int left, int right) {
        const Node& a = nodes[left];
        const Node& b = nodes[right];
        if (a.kind == Kind::number && b.kind == Kind::number) {
            return number((a.left + b.left) % prime);
        }
        if (is_number(a, 0)) {
            return right;
        }
        return is_number(b, 0) ? left : add(Kind::sum, left, right);
    }

    int simple_product(int left, int right) {
        const Node& a = nodes[left];
        const Node& b = nodes[right];
        if (a.kind == Kind::number && b.kind == Kind::number) {
            return number(static_cast<long>(a.left) * b.left % prime);
        }
        if (is_number(a, 0) || is_number(b, 1)) {
            return left;
        }
        return is_number(b, 0) || is_number(a, 1) ? right : add(Kind::product, left, right);
    }
};

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Arena arena;
    long digest = 0;
    long nodes = 0;
    for (int seed = 0; seed < size; ++seed) {
        arena.clear();
        const int slope = arena.simplify(arena.derivative(arena.build(seed, 7), x));
        nodes += arena.count_nodes(slope);
        for (int i = 0; i < 4; ++i) {
            digest = (digest * 31 + arena.evaluate(slope, {i + 2, seed % 100})) % 1000000007;
        }
    }
    std::printf("summary = {digest = %ld, nodes = %ld}\n", digest, nodes);
}
