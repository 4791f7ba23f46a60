// Each parameter is stored, but something would tell if it were a value that is moved there.
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using Text = std::string;
static Text text(int n) { return Text(40, char('a' + n)); }
static void show(std::string_view it) { std::printf("%.*s\n", int(it.size()), it.data()); }

static const Text* watched;
struct Watcher { explicit Watcher(const Text& it) { watched = &it; } };
struct Loud { ~Loud() { show("released"); } };
struct Quiet { int value = 1; };

struct Store {
    std::vector<Text> texts;
    std::vector<Watcher> watchers;
    std::vector<std::shared_ptr<Loud>> loud;
    std::vector<std::shared_ptr<Quiet>> quiet;
    void viewed(const Text& given) { const char* start = given.c_str(); texts.push_back(given); texts.clear(); show(start); }
    void named(const Text& given) { const Text& same = given; texts.push_back(given); show(same); }
    void watch(const Text& given) { watchers.emplace_back(given); texts.push_back(given); show(*watched); }
    void later(const Text& given) { auto size = [&] { return given.size(); }; texts.push_back(given); std::printf("%zu\n", size()); }
    void often(const Text& given) { for (int i = 0; i < 2; ++i) texts.push_back(given); show(texts.back()); }
    int drop(const std::shared_ptr<Loud>& given) { loud.push_back(given); loud.clear(); show("cleared"); return 0; }
    int point(const std::shared_ptr<Quiet>& given) { quiet.push_back(given); const Quiet* plain = quiet.back().get(); quiet.clear(); return plain->value; }
};
static Text shared = text(7);
struct Changing {
    std::vector<Text> texts;
    void add(const Text& given) { shared.clear(); texts.push_back(given); }
    void inner(const Text& given) { shared.clear(); texts.push_back(given); }
    void outer(const Text& given) { inner(given); }
    void own(const Text& given) { texts[0].clear(); texts.push_back(given); }
};
struct Tasks {
    std::vector<std::function<int()>> all;
    void add(const std::function<int()>& first, const std::function<int()>& given) { first(); all.push_back(given); }
};
struct Order {
    Text kept;
    std::size_t size;
#pragma GCC diagnostic ignored "-Wreorder"
    explicit Order(const Text& given) : size(given.size()), kept(given) {}
};

int main() {
    Store store;
    store.viewed(text(1));
    store.named(text(2));
    store.watch(text(3));
    store.later(text(4));
    store.often(text(5));
    store.drop(std::make_shared<Loud>());
    std::printf("%d\n", store.point(std::make_shared<Quiet>()));
    Tasks tasks;
    std::function<int()> counter = [count = 0]() mutable { return ++count; };
    for (int i = 0; i < 9; ++i) tasks.add(counter, [] { return 0; });
    tasks.add(counter, counter);
    std::printf("%d\n", tasks.all.back()());
    Changing changing;
    changing.add(text(1));
    shared = text(7);
    changing.add(shared);
    changing.outer(text(2));
    shared = text(7);
    changing.outer(shared);
    changing.own(text(3));
    changing.texts[0] = text(4);
    changing.own(changing.texts[0]);
    for (const Text& each : changing.texts) show(each);
    std::printf("%zu\n", Order(text(6)).size);
}
