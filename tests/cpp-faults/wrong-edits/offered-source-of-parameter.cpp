// With --signatures, `key` becomes a reference into `item`, from which `store` comes to move. Prints an empty line.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

struct Item {
    std::string id, body;
};
static std::vector<Item> items;

void store(std::string key, Item&& item) {
    items.push_back(item);
    std::puts(key.c_str());
}

int main() {
    Item item{"a key that is too long to be short", "body"};
    store(item.id, std::move(item));
}
