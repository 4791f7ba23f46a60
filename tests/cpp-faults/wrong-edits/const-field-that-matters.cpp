// Each class counts on its const field: to be left alone by a move, or to pick an overload.
#include <algorithm>
#include <cstdio>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

using Text = std::string;
static Text text() { return Text(40, 'a'); }
static void show(const Text& it) { std::printf("const %s\n", it.c_str()); }
static void show(Text& it) { std::printf("mutable %s\n", it.c_str()); }

struct Reused { const Text reused; };
static void run(Reused it) {
    Reused taken = std::move(it);
    show(it.reused);
    show(std::as_const(taken.reused));
}

struct Looped { const Text looped; };
static void run(Looped it) {
    std::vector<Looped> all;
    for (int i = 0; i < 2; ++i) all.push_back(std::move(it));  // sysm: allow
    std::puts(all[1].looped.c_str());
}

struct Ranged { const Text ranged; };
static void run(Ranged it) {
    std::vector<Ranged> from(1, it), to;
    std::move(from.begin(), from.end(), std::back_inserter(to));
    std::puts(from[0].ranged.c_str());
}

struct Iterated { const Text iterated; };
static void run(Iterated it) {
    std::vector<Iterated> from(1, it), to(std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
    std::puts(from[0].iterated.c_str());
}

struct Overloaded { const Text overloaded; };
static void run(Overloaded it) {
    std::vector<Overloaded> all(1, it);
    show(all[0].overloaded);
}

struct Cast { const Text cast; };
static void run(Cast it) {
    std::vector<Cast> all(1, it);
    const Text taken = std::move(all[0].cast);
    std::printf("%s %s\n", taken.c_str(), all[0].cast.c_str());
}

struct Asked { const Text asked; };
static void run(Asked it) { std::printf("%zu %d\n", std::vector<Asked>(1, it).size(), std::is_copy_assignable_v<Asked>); }

struct Part { const Text part; };
struct Owner {
    Part held;
    explicit Owner(const Part& it) : held(it) {}
    Owner(Owner&&) = default;
    ~Owner() { std::puts(held.part.c_str()); }
};
static void run(Part it) { std::vector<Owner>().push_back(Owner(it)); }

template <class... T> void run_all() { (run(T{text()}), ...); }

int main() { run_all<Reused, Looped, Ranged, Iterated, Overloaded, Cast, Asked, Part>(); }
