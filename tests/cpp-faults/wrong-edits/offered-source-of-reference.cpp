// With --refs, `id` becomes a reference into `item`, and in the same run `store` comes to move from `item`.
// Each edit is right alone. Together they print an empty line.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

struct Item {
    std::string id, body;
};
static std::vector<Item> items;

static void store(Item&& item) { items.push_back(item); }

int main() {
    Item item{"a key that is too long to be short", "body"};
    std::string id = item.id;
    store(std::move(item));
    std::puts(id.c_str());
}
