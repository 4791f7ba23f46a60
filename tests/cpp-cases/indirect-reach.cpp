// Ways to reach a value after its last use by name.
#include <algorithm>
#include <cstring>
#include <functional>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

using Text = std::string;
using List = std::vector<Text>;
void show(std::string_view s) { std::cout << s << '\n'; }
void sink(Text s) { show(s); s.assign(s.size(), '#'); }
void sink_all(List v) { for (Text& s : v) { show(s); s.assign(s.size(), '#'); } }

void tied(Text s) {
    auto t = std::tie(s);
    sink(s);  // expect: keep s used-again
    show(std::get<0>(t));
}
void bound(Text s) {
    auto f = std::bind([](const Text& t) { show(t); }, std::cref(s));
    sink(s);  // expect: keep s escapes
    f();
}
void least(Text s, Text t) {
    auto both = std::minmax(s, t);
    sink(s);  // expect: keep s used-again
    show(both.first), show(both.second);
}
void spanned(List v) {
    std::span<Text> all = v;
    auto part = all.first(1);
    sink_all(v);  // expect: keep v used-again
    show(part[0]);
}
void inserter(List v) {
    std::vector<std::string_view> views;
    std::copy(v.begin(), v.end(), std::back_inserter(views));
    sink_all(v);  // expect: keep v used-again
    show(views[0]);
}
void transformed(List v) {
    std::vector<const char*> out(v.size());
    std::transform(v.begin(), v.end(), out.begin(), [](const Text& s) { return s.c_str(); });
    sink_all(v);  // expect: keep v used-again
    show(out[0]);
}
void visited(List v) {
    const Text* last = nullptr;
    std::for_each(v.begin(), v.end(), [&](const Text& s) { last = &s; });
    sink_all(v);  // expect: keep v used-again
    show(*last);
}
void swapped(Text s, Text t) {
    const Text *p = &s, *q = &t;
    std::swap(p, q);
    sink(s);  // expect: keep s used-again
    show(*q);
}
void exchanged(Text s) {
    const Text* p = nullptr;
    std::exchange(p, &s);
    sink(s);  // expect: keep s used-again
    show(*p);
}
void swapped_buffers(List v, List w) {
    const Text& first = v[0];
    v.swap(w);
    sink_all(w);  // expect: keep w used-again
    show(first);
}
void moved_buffer(List v) {
    const Text& first = v[0];
    List w = std::move(v);
    sink_all(w);  // expect: keep w used-again
    show(first);
}
void trade(List& v, List& w) { std::swap(v, w); }
void traded_in_callee(List v, List w) {
    auto first = v.begin();
    trade(v, w);
    sink_all(w);  // expect: keep w used-again
    show(*first);
}
static void nothing_points_in(List v, List w) {
    v.swap(w);
    sink_all(w);  // expect: move w
}
void spliced(std::list<Text> from) {
    std::list<Text> to;
    auto first = from.begin();
    to.splice(to.end(), from);
    std::list<Text> taken = to;  // expect: keep to used-again
    taken.front() = "spoilt";
    show(*first);
}
void shared_guard(Text s) {
    std::shared_ptr<void> guard(nullptr, [&](void*) { show(s); });
    sink(s);  // expect: keep s used-again
}
void unowned_share(Text s) {
    std::shared_ptr<Text> p;
    p.reset(&s, [](Text*) {});
    sink(s);  // expect: keep s escapes
    show(*p);
}
List made(const Text*& first, const Text& s) {
    List v = {s};
    first = &v[0];
    return v;
}
void returned_buffer(Text s) {
    const Text* first;
    List w = made(first, s);
    sink_all(w);  // expect: keep w used-again
    show(*first);
}
void moved_into_element(List v) {
    auto first = v.begin();
    std::vector<List> all;
    all.push_back(std::move(v));
    std::vector<List> taken = all;  // expect: keep all used-again
    taken[0][0] = "spoilt";
    show(*first);
}
void aliasing_share(Text s) {
    std::shared_ptr<Text> p(std::make_shared<int>(), &s);
    sink(s);  // expect: keep s used-again
    show(*p);
}
struct Printer { void operator()(Text* t) const { show(*t); } };
void deleter_class(Text s) {
    std::unique_ptr<Text, Printer> p(&s);
    sink(s);  // expect: keep s used-again
}
void copied_bytes(Text s) {
    const Text *p = &s, *q;
    std::memcpy(&q, &p, sizeof p);
    sink(s);  // expect: keep s escapes
    show(*q);
}
void bytes_in_buffer(Text s) {
    const Text* p = &s;
    char buffer[sizeof p];
    std::memcpy(buffer, &p, sizeof p);
    sink(s);  // expect: keep s escapes
    std::memcpy(&p, buffer, sizeof p);
    show(*p);
}
void placed(Text s) {
    alignas(std::string_view) char buffer[sizeof(std::string_view)];
    new (buffer) std::string_view(s);
    sink(s);  // expect: keep s escapes
    show(*reinterpret_cast<std::string_view*>(buffer));
}
void on_raw_heap(Text s) {
    auto* p = new std::string_view(s);
    sink(s);  // expect: keep s used-again
    show(*p);
    delete p;
}
void uniquely(Text s) {
    auto p = std::make_unique<std::string_view>(s);
    sink(s);  // expect: keep s used-again
    show(*p);
}
void thrown(Text s) {
    const Text* p = nullptr;
    try { throw &s; } catch (Text* caught) { p = caught; }
    sink(s);  // expect: keep s escapes
    show(*p);
}
void as_number(Text s) {
    auto n = reinterpret_cast<unsigned long>(&s);
    sink(s);  // expect: keep s escapes
    show(*reinterpret_cast<Text*>(n));
}
void keyed(Text s) {
    std::map<std::string_view, int> m;
    m[s] = 1;
    sink(s);  // expect: keep s used-again
    show(m.begin()->first);
}
void on_heap(Text s) {
    auto p = std::make_shared<std::string_view>();
    auto q = p;
    *p = s;
    sink(s);  // expect: keep s used-again
    show(*q);
}
void deleter(Text s) {
    std::unique_ptr<Text, void (*)(Text*)> p(&s, [](Text* t) { show(*t); });
    sink(s);  // expect: keep s escapes
}
struct Rec { Text a, b; };
void member_pointer(Rec r) {
    Text Rec::*m = &Rec::a;
    sink(r.a);  // expect: keep r.a used-again
    show(r.*m);
}
void late_target(Text s) {
    const Text* p = nullptr;
    auto print = [&] { show(*p); };
    p = &s;
    sink(s);  // expect: keep s used-again
    print();
}
void set_by_lambda(Text s) {
    std::string_view seen;
    std::function<void(const Text&)> set = [&](const Text& t) { seen = t; };
    set(s);
    sink(s);  // expect: keep s unseen-function
    show(seen);
}
void next_round(Text s) {
    const Text* p = nullptr;
    for (int i = 0; i < 2; ++i) {
        s = "refilled, and long enough for the heap";
        if (p) sink(s);  // expect: keep s used-again
        if (p) show(*p);
        p = &s;
    }
}
struct Base { virtual void take(const Text&) {} virtual ~Base() = default; };
const Text* kept;
struct Keeper : Base { void take(const Text& s) override { kept = &s; } };
void overridden(Text s, Base& b) {
    b.take(s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}
void keep(const Text& s) { kept = &s; }
void through_pointer(Text s, void (*f)(const Text&)) {
    f(s);
    sink(s);  // expect: keep s unseen-function
    show(*kept);
}
void through_function(Text s, const std::function<void(const Text&)>& f) {
    f(s);
    sink(s);  // expect: keep s unseen-function
    show(*kept);
}
void through_algorithm(List v) {
    std::for_each(v.begin(), v.end(), keep);
    sink_all(v);  // expect: keep v escapes
    show(*kept);
}
void through_invoke(Text s) {
    std::invoke(keep, s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}
void ping(const Text& s, int n);
void pong(const Text& s, int n) { if (n) ping(s, n - 1); }
void ping(const Text& s, int n) { pong(s, n); if (!n) kept = &s; }
void recursive(Text s, Text t) {
    ping(t, 1);
    pong(s, 1);
    sink(s);  // expect: keep s escapes
    show(*kept);
}
struct Holder { Holder(const Text& s) : view(s) {} std::string_view view; };
void emplaced(Text s) {
    std::optional<Holder> h;
    h.emplace(s);  // expect: no-copy s
    show(h->view);
}
struct Registers { Registers(const Text& s) { kept = &s; } };
void constructed(Text s) {
    std::vector<Registers> all;
    all.emplace_back(s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}
struct Defaulted { Text a; std::string_view v = a; };
void self_view(Text s) {
    Defaulted d{s};
    sink(d.a);  // expect: keep d.a used-again
    show(d.v);
}
void listed(Text s) {
    std::initializer_list<std::string_view> l = {s};
    sink(s);  // expect: keep s used-again
    show(*l.begin());
}
void found(Text s) {
    char* end;
    std::strtol(s.c_str(), &end, 10);
    sink(s);  // expect: keep s used-again
    show(end);
}

int main() {
    const Text s = "a string that is long enough for the heap";
    const List v = {s, s};
    for (auto f : {tied, bound, exchanged, thrown, as_number, keyed, on_heap, deleter, late_target}) f(s);
    for (auto f : {set_by_lambda, next_round, through_invoke, emplaced, constructed, self_view, listed, found}) f(s);
    for (auto f : {least, swapped, recursive}) f(s, s);
    for (auto f : {spanned, inserter, transformed, visited, moved_buffer, through_algorithm}) f(v);
    for (auto f : {swapped_buffers, traded_in_callee}) f(v, v);
    nothing_points_in(v, v);
    for (auto f : {shared_guard, unowned_share}) f(s);
    for (auto f : {returned_buffer, aliasing_share, deleter_class, copied_bytes, bytes_in_buffer, placed}) f(s);
    for (auto f : {on_raw_heap, uniquely}) f(s);
    moved_into_element(v);
    spliced({s});
    member_pointer({s, s});
    Keeper keeper;
    overridden(s, keeper);
    through_pointer(s, keep);
    through_function(s, keep);
}
