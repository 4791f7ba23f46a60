// What receives the copy decides whether an rvalue means the same.
#include <algorithm>
#include <array>
#include <cassert>
#include <cstdio>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

using std::string;
static string text() { return string(40, 120); }
static void show(std::string_view s) { std::cout << "[" << s << "]\n"; }
static void sink(string s) {
    if (!s.empty()) s[0] = 35;
    show(s);
}

struct Named { string name; Named(string n, int) : name(std::move(n)) {} };
struct Picky { Picky(const string&) { show("copied"); } Picky(string&&) { show("moved"); } };
struct Counted { Counted() = default; Counted(const Counted&) { show("copy"); } Counted(Counted&&) noexcept {} };
struct Loud { string s = text(); Loud() = default; Loud(const Loud&) = default; Loud(Loud&&) = default; ~Loud() { show(s); } };
struct Bag {
    std::vector<string> all;
    void add(const string& s) { all.push_back(s); }
    void add(string&& s) { all.push_back(std::move(s)); }
    template <class T> void put(T&& value) { all.push_back(std::forward<T>(value)); }
    template <class T> void tell(T&& value) { show(std::is_reference_v<T> ? "l" : "r"); all.push_back(std::forward<T>(value)); }
};
struct Reversed {
    std::size_t size; string first, second;
    explicit Reversed(string s)
        : second(s),  // expect: move s
          first(s),   // expect: keep s used-again
          size(s.size()) {}
};
struct Base { string a; Base(string s) : a(std::move(s)) {} };
struct Derived : Base {
    string b;
    explicit Derived(string s) : b(s),
        Base(s) {}  // expect: keep s used-again
};
struct Tree { string name; std::vector<Tree> children; };
template <class T> struct Wrapped {
    T value;
    Wrapped(T v) : value(v) {}  // expect: keep v hand-written
};
template <class T> static void pass(T v) {
    T w = v;  // expect: keep v hand-written
}
template <class T> static void relay(T v) {
    T w = v;  // expect: keep v hand-written
}
static void store(string&& s) {
    sink(s);  // expect: move s
}
static void peek(string&& s) {
    sink(s);  // expect: keep s caller-uses
}

static void case_built_in_place() {
    string a = text(), b = text(), c = text(), d = text(); std::vector<Named> v; std::vector<Picky> p;
    v.emplace_back(a, 1);  // expect: move a
    p.emplace_back(b);     // expect: no-copy b
    auto u = std::make_unique<Named>(c, 1);  // expect: move c
    auto both = std::make_pair(d, d);  // expect: keep d used-again
    show(v[0].name + u->name + both.first + both.second);
}
static void case_own_overloads() {
    string a = text(), b = text(), c = text(); Bag bag;
    bag.add(a);   // expect: move a
    bag.put(b);   // expect: move b
    bag.tell(c);  // expect: keep c receiver
    for (auto& s : bag.all) show(s);
}
static void case_noisy_elements() {
    std::vector<Counted> v(1); Loud l;
    auto w = v;  // expect: keep v hand-written
    Loud m = l;  // expect: keep l hand-written
    std::function<void()> f = [c = Counted()] {};
    auto g = f;  // expect: keep f hand-written
}
static void case_initialisers() {
    Reversed r(text()); Derived d(text()); show(r.first + r.second + d.a + d.b);
}
static void case_into_itself() {
    Tree t{text(), {}};
    t.children.push_back(t);  // expect: keep t used-again
    string s = text(); string& r = s;
    r = s;  // expect: keep s overlap
    show(r); show(t.name);
}
static void case_instantiations() {
    Wrapped<string> w(text()); auto hidden = std::make_shared<Wrapped<Counted>>(Counted());
    pass(text()); pass(Counted());
    relay(text()); std::visit([](auto x) { relay(x); }, std::variant<Counted>());
}
static void case_rvalue_parameters() {
    store(text());
    string s = text(); peek(std::move(s));
    show(s);  // expect: clean
}
static void case_arms() {
    string a = text(), b = text();
    sink(a.empty() ? a   // expect: move a
                   : b); // expect: move b
}
static void case_keys_and_counts() {
    string a = text(), b = text(), c = text(), d = text(); std::map<string, string> m; std::vector<string> v; std::set<string> set;
    m[a] = a;  // expect: move a
    v.insert(v.end(), 2, b);  // expect: no-copy b
    set.insert(c);  // expect: move c
    std::variant<int, string> either = d;  // expect: move d
    show(m.begin()->first + m.begin()->second + v[1] + *set.begin() + std::get<1>(either));
}
static void case_cleared_afterwards() {
    string line = text(); std::vector<string> all;
    for (int i = 0; i < 2; ++i) {
        all.push_back(line);  // expect: move line
        line.clear();
        line += "more";
    }
    show(all[0] + all[1]);
}
static void case_conditional_refill() {
    string s = text();
    sink(s);  // expect: keep s hidden-use
#ifndef KEEP_IT
    s = text();
#endif
    show(s);
}
static void case_comments() {
    string a = text(), b = text();
    /* NOLINT */ sink(a);  // expect: keep a comment
    // NOLINTNEXTLINE(performance-*)
    sink(b);  // expect: keep b comment
}
static void case_loop_parts() {
    string a = text(), b = text(); int i = 0;
    for (; i < 2; sink(a)) ++i;  // expect: keep a used-again
    do { sink(b); } while (0);  // expect: move b
}

// Only an rvalue is passed today, but the next caller may pass an lvalue.
template <class T> static void shelve(std::vector<std::string>& shelf, T&& item) {
    shelf.push_back(item);  // expect: keep item forwarding
}

int main() {
    std::vector<std::string> shelf;
    shelve(shelf, std::string(40, 's'));
    case_built_in_place();
    case_own_overloads();
    case_noisy_elements();
    case_initialisers();
    case_into_itself();
    case_instantiations();
    case_rvalue_parameters();
    case_arms();
    case_keys_and_counts();
    case_cleared_afterwards();
    case_conditional_refill();
    case_comments();
    case_loop_parts();
}
