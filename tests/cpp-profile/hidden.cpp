// Each mark gives the reason that `explain` has for a line whose copy allocates, and some of its words.
#include <algorithm>
#include <any>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

using Text = std::string;
using Texts = std::vector<Text>;
using Cell = std::variant<int, Texts>;

const Text global(40, 'g');
Text initialised = global;  // why not-owned: the global `global`
size_t total = 0;

struct Legacy {
    Legacy() : text(40, 'l') {}
    ~Legacy() { total++; }
    Text text;
};

struct Pair { Text first, second; };

struct Shelf {
    Text& first() { return items.front(); }
    void spill(Texts& into) const {
        into.push_back(items[0]);  // why not-owned: lies in the member `items`
    }
    Texts items = Texts(2, global);  // why not-owned: the global `global`
};

size_t weigh(const Cell& cell) { return cell.index(); }

void conversions(const Texts& texts, const Text& text) {
    total += weigh(texts);  // why not-owned: so a temporary gets a copy
    std::optional<Text> maybe = texts[0];  // why not-owned: into a new `std::optional<std::string>`
    std::any anything = texts[1];  // why not-owned: lies in the `const&` parameter `texts`
    auto size = [=] { return text.size(); };  // why not-owned: captures it by copy
    std::function<size_t()> erased = size;  // why used-again: `size` is used
    total += maybe->size() + size() + erased();
}

void results(Shelf& shelf, const std::map<Text, Text>& table) {
    Texts all;
    all.push_back(shelf.first());  // why not-owned: what `first` returns
    auto found = table.begin();
    all.push_back(found->second);  // why not-owned: `table`
    Pair pair{all[0], Text()};  // why used-again: line 54
    shelf.spill(all);
    total += all.size() + pair.first.size();
}

void libraries(const Texts& texts, const std::optional<Text>& maybe) {
    Texts all(texts.begin(), texts.end());  // why library-copy: copies each element
    all.insert(all.begin(),
               texts.begin(), texts.end());  // why library-copy: `insert` copies each element
    std::copy(texts.begin(), texts.end(), std::back_inserter(all));  // why library-copy: `copy` copies each element
    auto shared = std::make_shared<Text>(texts[0]);  // why not-owned: `make_shared` makes the copy
    std::map<Text, int> counts;
    counts[texts[0]]++;  // why not-owned: `operator[]` makes the copy
    total += maybe.value_or("").size();  // why not-owned: `maybe`
    Texts listed{Text(40, 'a'), Text(40, 'b')};  // why initializer-list: one by one
    total += all.size() + shared->size() + listed.size();
}

void immovables() {
    std::vector<Legacy> all;
    all.push_back(Legacy());  // why no-gain: `Legacy` declares a copy or a destructor
    all.reserve(100);  // why library-copy: as when it grows
}

template <class T> void keep(std::vector<T>& all, const T* item) {
    all.push_back(*item);  // why not-owned: behind the parameter `item`
}

int main() {
    Texts texts;
    texts.emplace_back(40, 'a');
    texts.emplace_back(40, 'b');
    std::map<Text, Text> table;
    table["key"].assign(40, 'v');
    Shelf shelf;
    conversions(texts, global);
    results(shelf, table);
    libraries(texts, std::optional<Text>(std::in_place, 40, 'o'));
    immovables();
    keep(texts, &global);
}
