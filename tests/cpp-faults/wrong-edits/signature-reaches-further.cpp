// Each signature could change, but for something beside its function and its calls that the change would reach.
#include <cstdio>
#include <functional>
#include <string>
#include <utility>
#include <vector>

using Text = std::string;
using Numbers = std::vector<int>;
static Text text(int n) { return Text(40, char('a' + n)); }
static void show(const Text& it) { std::puts(it.c_str()); }

static Text caught() { try { throw text(1); } catch (const Text& error) { return error; } }

#define TYPE_OF(x) decltype(x)
struct User { Text own = text(2); Text name() const { return own; } };
using Name = TYPE_OF(User().name());

static Text shared;
struct Reset { Reset() { shared.clear(); } };
struct Reader { explicit Reader(Text given) { show(given); } };
struct LateReader : Reset, Reader { using Reader::Reader; };
struct Keeper { Text kept; explicit Keeper(const Text& given) : kept(given) {} };
struct LateKeeper : Reset, Keeper { using Keeper::Keeper; };

static void two_functions() {
    Text word = text(3);
    std::function<void(Text)> first = [](const Text& it) { show(it); }, second;
    second = [&](const Text& it) { word.clear(); show(it); };
    first(word);
    second(word);
    show(word);
}
static void two_iterators(std::vector<Numbers> read, std::vector<Numbers>& emptied) {
    std::vector<Numbers>::iterator one = read.begin(), other = emptied.begin();
    const Numbers taken = std::move(*other);
    std::printf("%zu %zu\n", one->size(), taken.size());
}

int main() {
    show(caught());
    User user;
    show(user.name());
    Name name = user.name();
    user.own.clear();
    show(name);
    shared = text(4);
    LateReader reader(shared);
    shared = text(5);
    show(LateKeeper(shared).kept);
    show(Keeper(text(6)).kept);
    two_functions();
    std::vector<Numbers> read{{1}}, emptied{{2}};
    two_iterators(read, emptied);
    std::printf("%zu %zu\n", read[0].size(), emptied[0].size());
}
