// A growing vector copies its elements, since their move constructor isn't declared noexcept.
// args: --accept hand-written . -- -std=c++20
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

template <class Text> class Node {
  public:
    explicit Node(int size) : text_(std::make_unique<Text>(size, 'n')) {}
    Node(const Node& other) : kind_(other.kind_), text_(std::make_unique<Text>(*other.text_)) {}
    Node(Node&& other) : kind_{other.kind_} {  // expect: edit
        if (other.text_) text_ = std::move(other.text_);
    }
    std::size_t size() const { return text_->size() + kind_; }

  private:
    int kind_ = 1;
    std::unique_ptr<Text> text_;
};

struct Row {
    std::string text;
    Row() : text(40, 'r') {}
    Row(const Row& other) : text(other.text) {}
    Row(Row&& other);  // expect: edit
};
Row::Row(Row&& other) : text(std::move(other.text)) {}  // expect: edit

int main() {
    std::vector<Node<std::string>> nodes;
    std::vector<Row> rows;
    for (int i = 0; i < 20; ++i) nodes.push_back(Node<std::string>(40)), rows.emplace_back();
    std::printf("%zu %zu\n", nodes[0].size(), rows[0].text.size());
}
