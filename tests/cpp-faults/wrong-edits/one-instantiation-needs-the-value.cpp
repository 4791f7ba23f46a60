// Each signature could change for one instantiation, one element of a pack or one link of a chain, and not for another.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

using Text = std::string;
static Text text(int n) { return Text(40, char('a' + n)); }
static void show(const Text& it) { std::puts(it.c_str()); }
static void show(int it) { std::printf("%d\n", it); }

static int count = 1;
template <class T> struct Printer { void print(T value) { ++count; show(value); } };
template <class... Ts> static void print_all(Ts... values) { ++count; (show(values), ...); }
template <class... Ts> static void clear_first(Text& first, Ts... values) { first.clear(); (show(values), ...); }

template <class T> static void special(T value) { show(value); }
template <> void special<int>(int value) { show(value + 1); }
template <class T> struct Member { void print(Text value) { show(value); } };
template <> void Member<int>::print(Text value) { value[0] = 'x'; show(value); }

template <class T> struct Base {
    virtual ~Base() = default;
    virtual void take(T) { show(0); }
};
struct OfText : Base<Text> { void take(Text value) { show(value); } };
struct OfNumber : Base<int> { void take(int value) { show(value); } };

static Text shared = text(1);
struct Keeper { Text kept; explicit Keeper(const Text& given) : kept(given) {} };
struct Reset { Reset() { shared.clear(); } };
struct Late : Reset, Keeper { explicit Late(const Text& given) : Keeper(given) {} };
struct Viewer { const Text& seen; explicit Viewer(const Text& given) : seen(given) {} };
struct Outer : Viewer { explicit Outer(const Text& given) : Viewer(given) {} };
struct Made { Text kept; explicit Made(const Text& given) : kept(given) {} };
struct Clearing { Clearing(int) { shared.clear(); } };
struct Second { Text kept; Second(const Clearing&, const Text& given) : kept(given) {} };
struct First { Text kept; First(const Text& given, const Clearing&) : kept(given) {} };
static Text same(const Text& given) { return given; }

int main() {
    Text word = text(2);
    Printer<Text>().print(word);
    Printer<int>().print(count);
    print_all(word, count);
    Text other = text(3);
    clear_first(other, word, other);
    special(word);
    special(1);
    Member<char>().print(word);
    Member<int>().print(word);
    OfText of_text;
    OfNumber of_number;
    static_cast<Base<Text>&>(of_text).take(word);
    static_cast<Base<int>&>(of_number).take(3);

    show(Late(text(4)).kept);
    show(Late(shared).kept);
    show(Outer(text(5)).seen);
    show(std::make_unique<Made>(text(6))->kept);
    show(std::make_unique<Made>(std::move(word))->kept);  // sysm: allow
    show(word);                                           // sysm: allow
    shared = text(7);
    show(std::make_unique<Second>(1, text(1))->kept);
    show(std::make_unique<Second>(1, shared)->kept);
    shared = text(7);
    show(std::make_unique<First>(text(1), 1)->kept);
    show(std::make_unique<First>(shared, 1)->kept);
    show(same(text(8)));
}
