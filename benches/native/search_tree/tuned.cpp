// An AVL tree of owning pointers, updated in place.
#include "../common.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace {

struct Node;
using Tree = std::unique_ptr<Node>;

struct Node {
    int key;
    int value;
    int height;
    Tree left;
    Tree right;
};

int height(const Tree& node) { return node ? node->height : 0; }

void set_height(Node& node) { node.height = 1 + std::max(height(node.left), height(node.right)); }

// Lifts the child on the side `from`.
template <Tree Node::* from, Tree Node::* to> void rotate(Tree& node) {
    Tree top = std::move((*node).*from);
    (*node).*from = std::move((*top).*to);
    set_height(*node);
    (*top).*to = std::move(node);
    set_height(*top);
    node = std::move(top);
}

void rebalance(Tree& node) {
    const int lean = height(node->left) - height(node->right);
    if (lean > 1) {
        if (height(node->left->left) < height(node->left->right)) {
            rotate<&Node::right, &Node::left>(node->left);
        }
        rotate<&Node::left, &Node::right>(node);
    } else if (lean < -1) {
        if (height(node->right->right) < height(node->right->left)) {
            rotate<&Node::left, &Node::right>(node->right);
        }
        rotate<&Node::right, &Node::left>(node);
    } else {
        set_height(*node);
    }
}

void insert(Tree& node, int key, int value) {
    if (!node) {
        node = std::make_unique<Node>(Node{key, value, 1, nullptr, nullptr});
        return;
    }
    if (key < node->key) {
        insert(node->left, key, value);
    } else if (key > node->key) {
        insert(node->right, key, value);
    } else {
        node->value = value;
    }
    rebalance(node);
}

void remove(Tree& node, int key) {
    if (!node) {
        return;
    }
    if (key < node->key) {
        remove(node->left, key);
    } else if (key > node->key) {
        remove(node->right, key);
    } else if (!node->right) {
        node = std::move(node->left);
        return;
    } else {
        const Node* next = node->right.get();
        while (next->left) {
            next = next->left.get();
        }
        node->key = next->key;
        node->value = next->value;
        remove(node->right, node->key);
    }
    rebalance(node);
}

const Node* lookup(const Node* node, int key) {
    while (node != nullptr && node->key != key) {
        node = key < node->key ? node->left.get() : node->right.get();
    }
    return node;
}

long digest(const Tree& node, long hash) {
    if (!node) {
        return hash;
    }
    return digest(node->right, (digest(node->left, hash) * 31 + node->key + node->value) % 1000000007);
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Generator random(7);
    Tree tree;
    long hits = 0;
    long total = 0;
    for (int i = 0; i < size; ++i) {
        const int key = random(size / 16 + 5);
        const int action = random(5);
        if (action < 2) {
            insert(tree, key, i);
        } else if (action == 2) {
            remove(tree, key);
        } else if (const Node* entry = lookup(tree.get(), key)) {
            ++hits;
            total += entry->value;
        }
    }
    std::printf("summary = {digest = %ld, height = %d, hits = %ld, total = %ld}\n", digest(tree, 0), height(tree), hits,
                total);
}
