// A red-black tree whose nodes come from one pool, and are relinked in place.
#include "../../native/common.h"

#include <algorithm>
#include <deque>

namespace {

struct Node {
    Node* left;
    Node* right;
    int key;
    int count;
    bool red;
};

bool is_red(const Node* tree) { return tree != nullptr && tree->red; }

// Puts `y` over `x` and `z`, which keep their outer children and get `b` and `c` as their inner ones.
Node* split_reds(Node* x, Node* b, Node* y, Node* c, Node* z) {
    x->right = b;
    x->red = false;
    z->left = c;
    z->red = false;
    y->left = x;
    y->right = z;
    y->red = true;
    return y;
}

Node* balance_left(Node* tree) {
    Node* l = tree->left;
    if (tree->red || !l->red) {
        return tree;
    }
    if (is_red(l->left)) {
        return split_reds(l->left, l->left->right, l, l->right, tree);
    }
    return is_red(l->right) ? split_reds(l, l->right->left, l->right, l->right->right, tree) : tree;
}

Node* balance_right(Node* tree) {
    Node* r = tree->right;
    if (tree->red || !r->red) {
        return tree;
    }
    if (is_red(r->left)) {
        return split_reds(tree, r->left->left, r->left, r->left->right, r);
    }
    return is_red(r->right) ? split_reds(tree, r->left, r, r->right->left, r->right) : tree;
}

Node* add_below(std::deque<Node>& pool, Node* tree, int key) {
    if (tree == nullptr) {
        return &pool.emplace_back(Node{nullptr, nullptr, key, 1, true});
    }
    if (key < tree->key) {
        tree->left = add_below(pool, tree->left, key);
        return balance_left(tree);
    }
    if (key > tree->key) {
        tree->right = add_below(pool, tree->right, key);
        return balance_right(tree);
    }
    ++tree->count;
    return tree;
}

long count_between(const Node* tree, int low, int high) {
    long count = 0;
    while (tree != nullptr) {
        if (tree->key > high) {
            tree = tree->left;
            continue;
        }
        if (tree->key >= low) {
            count += count_between(tree->left, low, high) + tree->count;
        }
        tree = tree->right;
    }
    return count;
}

int depth(const Node* tree) { return tree == nullptr ? 0 : 1 + std::max(depth(tree->left), depth(tree->right)); }

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Generator random(11);
    const int spread = size / 50 + 40;
    std::deque<Node> pool;
    Node* readings = nullptr;
    long nearby = 0;
    for (int i = 0; i < size; ++i) {
        const int reading = i / 40 + random(spread);
        readings = add_below(pool, readings, reading);
        readings->red = false;
        if (i % 4 == 0) {
            nearby += count_between(readings, reading - 5, reading + 5);
        }
    }
    std::printf("summary = {depth = %d, lower = %ld, nearby = %ld}\n", depth(readings),
                count_between(readings, 0, spread), nearby);
}
