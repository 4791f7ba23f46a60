// With --signatures, `put` takes its item by value. The caller's idle `std::move` then really moves, and GCC does so before
// it evaluates the other argument, which reads the item. Prints an empty key, and a size of 0.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

struct Item { std::string id, body; };

struct Store {
    void put(std::string key, const Item& item) {
        items.push_back(item);
        std::puts(key.c_str());
    }
    void add(std::size_t size, const std::string& text) {
        texts.push_back(text);
        std::printf("%zu\n", size);
    }
    std::vector<Item> items;
    std::vector<std::string> texts;
};

int main() {
    Store store;
    Item item{"a key that is too long to be short", "body"};
    store.put(item.id, std::move(item));
    std::string text(30, 'a');
    store.add(text.size(), std::move(text));
}
