// A trie in an arena that is emptied each day. Paths go straight into it, and the report into one buffer.
#include "../../native/common.h"

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Buffer = std::array<char, 24>;

constexpr std::array<std::string_view, 7> sections{"users",      "orders",          "products",       "invoices",
                                                   "warehouses", "recommendations", "support-tickets"};
constexpr std::array<std::string_view, 5> actions{"edit", "history", "comments", "attachments",
                                                  "notification-settings"};

std::string_view numbered(Buffer& buffer, std::string_view prefix, int n) {
    char* digits = buffer.data() + prefix.copy(buffer.data(), prefix.size());
    const char* end = std::to_chars(digits, buffer.data() + buffer.size(), n).ptr;
    return {buffer.data(), static_cast<std::size_t>(end - buffer.data())};
}

struct Node {
    std::string word;
    int hits = 0;
    std::vector<int> children;
};

// The root is node 0. Nodes keep their buffers from one day to the next.
class Trie {
  public:
    void clear() {
        used = 0;
        add("");
    }

    void count_request(Generator& random) {
        Buffer buffer;
        int node = child(0, numbered(buffer, "v", 1 + random(3)));
        node = child(node, sections[random(sections.size())]);
        if (random(9) > 0) {
            node = child(node, numbered(buffer, "id-", 93 + 7 * random(1 + random(25))));
            if (random(3) > 0) {
                node = child(node, actions[random(actions.size())]);
            }
        }
        ++nodes[node].hits;
    }

    const std::string& report(int least) {
        text.clear();
        write_lines(nodes[0], least);
        return text;
    }

  private:
    std::vector<Node> nodes;
    std::size_t used = 0;
    std::string key;
    std::string text;

    int add(std::string_view word) {
        Node& node = used == nodes.size() ? nodes.emplace_back() : nodes[used];
        node.word = word;
        node.hits = 0;
        node.children.clear();
        return static_cast<int>(used++);
    }

    int child(int parent, std::string_view word) {
        for (const int id : nodes[parent].children) {
            if (nodes[id].word == word) {
                return id;
            }
        }
        const int id = add(word);
        nodes[parent].children.push_back(id);
        return id;
    }

    void write_lines(const Node& parent, int least) {
        const std::size_t prefix = key.size();
        for (const int id : parent.children) {
            const Node& node = nodes[id];
            key += '/';
            key += node.word;
            if (node.hits >= least) {
                if (!text.empty()) {
                    text += "; ";
                }
                Buffer buffer;
                text += key;
                text += numbered(buffer, " ", node.hits);
            }
            write_lines(node, least);
            key.resize(prefix);
        }
    }
};

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Trie trie;
    std::size_t digest = 0;
    for (int day = 0; day < size; ++day) {
        trie.clear();
        Generator random(day);
        for (int i = 0; i < size; ++i) {
            trie.count_request(random);
        }
        digest = (digest * 31 + trie.report(1).size()) % 1000000007;
    }
    std::printf("busiest = \"%s\"\ndigest = %zu\n", trie.report(1 + size / 200).c_str(), digest);
}
