// What generated functions call. Sinks spoil what they get, so that a wrong move shows in the output.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

static unsigned long allocations;
void* operator new(std::size_t size) { ++allocations; return std::malloc(size); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

using Text = std::string;
using List = std::vector<Text>;
struct Record { Text a; Text b; List items; };
struct Failure { Text why; };

static unsigned state = 1;
int roll(int sides) { state = state * 1664525u + 1013904223u; return (state >> 16) % sides; }
bool flip() { return roll(2); }
void risky() { if (roll(3) == 0) throw 1; }

void view(std::string_view text) { for (char c : text) std::putchar(c); std::putchar('\n'); }
void show(const Text& text) { view(text); }
void show(const List& list) { for (const Text& text : list) show(text); view("end"); }
void show(const Record& record) { show(record.a); show(record.b); show(record.items); }
void change(Text& text) { text += '+'; }
void change(List& list) { list.push_back("one more element, on the heap"); }
void change(Record& record) { change(record.b); }
void sink(Text text) { show(text); text.assign(text.size(), '#'); }
void sink(List list) { show(list); for (Text& text : list) text.assign(text.size(), '#'); }
void sink(Record record) { show(record); record.a.assign(record.a.size(), '#'); record.items.clear(); }
template <class T> void both(T one, T other) { change(one); show(one); show(other); }
template <class T> void mixed(const T& one, T other) { change(other); show(one); show(other); }
template <class T> const T& either(const T& one, const T& other) { return flip() ? one : other; }
void point(const Text*& out, const Text& text) { out = &text; }

static const Text* slots[8];
static const char* letters[8];
void remember(int slot, const Text& text) { slots[slot] = &text; }
void remember_letters(int slot, const char* text) { letters[slot] = text; }
void recall(int slot) { show(*slots[slot]); }
void recall_letters(int slot) { view(letters[slot]); }

struct Guard { const Text& text; ~Guard() { show(text); } };
template <class F> struct Defer { F action; ~Defer() { action(); } };
template <class F> Defer(F) -> Defer<F>;
struct Watcher {
    const Text* text = nullptr;
    void watch(const Text& other) { text = &other; }
    void report() const { show(*text); }
};

void drive(int number, Text (*function)(Text, Record)) {
    std::printf("function %d\n", number);
    for (int round = 0; round < 12; ++round) {
        try {
            show(function("an argument, on the heap", {"its first field, on the heap", "short", {"its item"}}));
        } catch (const Failure& failure) {
            show(failure.why);
        } catch (int) {
            view("thrown");
        }
    }
}
