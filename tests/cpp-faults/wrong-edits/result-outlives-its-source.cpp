// Each function returns a copy of an object that ends or changes before a caller has read the result.
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

using Text = std::string;
static Text text(int n) { return Text(40, char('a' + n)); }
static void show(const Text& it) { std::puts(it.c_str()); }

struct Node { Text name; const Text* link = nullptr; };
static Text of_local() { const Node node{text(1)}; return node.name; }
static Text of_value(Node node) { node.name[0] = 'x'; const Node& seen = node; return seen.name; }
static Text of_last_share(std::shared_ptr<Node> node) { Text& name = node->name; auto last = std::move(node); return name; }
static std::shared_ptr<Node> fresh() { return std::make_shared<Node>(Node{text(2)}); }
static Text of_fresh_share() { return fresh()->name; }
static Text through_alias(Node& one, const Node& same) { const Text own = text(3); one.link = &own; return *same.link; }
static Text of_argument(const Text& given) { return given; }
static Text inner(const Node& node) { return node.name; }
static Text of_inner_local() { Node node{text(4)}; return inner(node); }
static Text buffered(int n) { static Text buffer; buffer = text(n); return buffer; }
static Text fallback(const Node* node, const Text& other) { if (node) return node->name; return other; }

struct Counter {
    Text state = text(5);
    struct Step { Text& state; ~Step() { state[0]++; } };
    Text next() { Step step{state}; return state; }
};
struct Scope {
    std::map<int, Text> values;
    Scope* parent = nullptr;
    Text get(int key) const { return values.count(key) ? values.at(key) : parent->get(key); }
    Text find(int key) const { if (values.count(key)) return values.at(key); return parent->find(key); }
};
struct Cache {
    mutable std::vector<Text> all;
    Text add(int n) const { all.push_back(text(n)); return all.back(); }
};
struct Arm { Text name = text(6); Text get() const { return name; } };
struct Row { Text cell = text(7); Text operator[](int) const { return cell; } };
using Cell = decltype(Row()[0]);
struct Call { Text cell = text(8); Text operator()() const { return cell; } };

struct Shape { Text name = text(9); virtual ~Shape() = default; virtual int sides() const { return 0; } };
struct Square : Shape { int sides() const override { return 4; } };
static Shape sliced(const Shape& shape) { return shape; }

struct Source { virtual ~Source() = default; virtual Text read() const = 0; };
struct Own : Source { Text own = text(1); Text read() const override { return own; } };
struct Far : Source { const Text* far = nullptr; Text read() const override { return *far; } };

template <class T> struct Slot { T value; T get() const { return value; } };

int main() {
    show(of_local());
    show(of_value(Node{text(1)}));
    show(of_last_share(fresh()));
    show(of_fresh_share());
    Node node{text(1)};
    show(through_alias(node, node));
    const Text& kept = of_argument(text(2));
    show(kept);
    show(of_inner_local());
    const Text& first = buffered(1);
    show(buffered(2));
    show(first);
    Text other = text(3);
    const Text& chosen = fallback(nullptr, other);
    other.clear();
    show(chosen);
    Counter counter;
    show(counter.next());

    Scope outer, scope;
    scope.parent = &outer;
    outer.values[1] = text(4);
    show(scope.get(1));
    const Text& found = scope.find(1);
    outer.values.clear();
    show(found);
    const Cache cache;
    const Text& added = cache.add(1);
    for (int i = 0; i < 9; ++i) cache.add(i);
    show(added);

    const Arm arm;
    Text spare = text(5);
    const Text& either = spare.empty() ? arm.get() : spare;
    spare.clear();
    show(either);
    Row row;
    show(row[0]);
    Cell cell = row[0];
    row.cell.clear();
    show(cell);
    Call call;
    show(call());
    std::invoke_result_t<Call> result = call();
    call.cell.clear();
    show(result);

    std::printf("%d\n", sliced(Square()).sides());
    Text distant = text(6);
    Far far;
    far.far = &distant;
    const Source& source = far;
    const Text& read = source.read();
    distant.clear();
    show(read);
    show(Own().read());

    Slot<Text> words{text(7)};
    Slot<int> number{1};
    show(words.get());
    const int& old = number.get();
    number.value = 2;
    std::printf("%d\n", old);
}
