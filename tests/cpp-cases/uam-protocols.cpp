// Alarms that depend on what objects report and on what callees leave. Never linked.
#include <array>
#include <cassert>
#include <functional>
#include <iostream>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

using std::move;
using std::string;
using Strings = std::vector<string>;
static string text(char c = 'x') { return string(40, c); }
static void show(std::string_view s) { std::cout << s << '\n'; }
static void sink(string s) { show(s += '.'); }
struct Item {
    string name;
    int count = 0;
};
struct Rec {
    string a, b;
};
bool coin();
bool offer(string&& s);

void switch_then_test(string s, int k) {
    switch (k) {
        case 1:
            sink(move(s));
            break;
        default:
            break;
    }
    if (k != 1) show(s);  // expect: clean
}

void refused_by_unseen_callee(string s) {
    if (!offer(move(s))) show(s);  // expect: clean
}

void parts_of_tuple(std::tuple<string, string> p) {
    sink(std::get<0>(move(p)));
    sink(std::get<1>(move(p)));  // expect: clean
}

void resized(Strings v) {
    auto w = move(v);
    v.resize(0);  // expect: clean
    v.push_back("a");  // expect: clean
}

void thread_asked(std::thread t) {
    auto m = move(t);
    if (t.joinable())  // expect: clean
        t.join();
}

void optional_engaged(string s) {
    std::optional<string> o;
    if (coin()) o = move(s);
    if (!o) show(s);  // expect: clean
}

void container_tested_twice(string s, Strings& v) {
    if (v.empty()) sink(move(s));
    if (!v.empty()) show(s);  // expect: clean
}

void field_behind_pointer(string s, const Item* i) {
    if (i->count > 0) sink(move(s));
    if (i->count <= 0) show(s);  // expect: clean
}

void flag_of_conditions(string s, bool a, bool b) {
    bool both = a && b;
    if (both) sink(move(s));
    if (!a) show(s);  // expect: clean
}

void bit_tested_twice(string s, unsigned f) {
    if (f & 1) sink(move(s));
    if (!(f & 1)) show(s);  // expect: clean
}

constexpr bool kMove = false;
void constant_condition(string s) {
    if (kMove) sink(move(s));
    show(s);  // expect: clean
}

void destroyed_in_place(string s) {
    string t = move(s);
    s.~string();  // expect: clean
    new (&s) string;
}

void erased(string s) {
    sink(move(s));
    s.erase();  // expect: clean
    s += "a";  // expect: clean
}

void array_refilled(std::array<string, 2> a) {
    auto b = move(a);
    a[0] = "a";  // expect: clean
    a[1] = "b";
    show(a[0]);  // expect: clean
}

void string_compared_twice(string s, const string& mode) {
    if (mode == "a") sink(move(s));
    if (mode == "b") show(s);  // expect: clean
}

void spliced(std::list<string> a, std::list<string>& b) {
    b.splice(b.end(), move(a));
    a.push_back("x");  // expect: clean
}

struct Hd {
    int fd;
    Hd(Hd&& o) : fd(o.fd) { o.fd = -1; }
    bool valid() const { return fd >= 0; }
};
void own_moved_state(Hd h) {
    Hd g = move(h);
    assert(!h.valid());  // expect: clean
}

bool try_push(Strings& v, string&& s) {
    if (v.size() > 3) return false;
    v.push_back(move(s));
    return true;
}
void refused_by_callee(string s, Strings& v) {
    while (!try_push(v, move(s))) v.clear();  // expect: clean
}

void take_a(Rec&& r) { sink(move(r.a)); }
void callee_takes_one_field(Rec r) {
    take_a(move(r));
    show(r.b);  // expect: clean
}

void renew(string&& s) {
    sink(move(s));
    s = text();
}
void callee_restores(string s) {
    renew(move(s));
    show(s);  // expect: clean
}

void refilled_by_function(string s) {
    std::function<void()> f = [&] { s = "a"; };
    sink(move(s));
    f();
    show(s);  // expect: clean
}

struct Pool {
    void add(string*);
    void run();
};
void refilled_through_kept_address(Pool& p) {
    string s;
    p.add(&s);
    for (;;) {
        p.run();
        sink(move(s));  // expect: clean
    }
}

void last_index(string s, Strings& v) {
    for (size_t i = 0; i < v.size(); ++i) {
        if (i + 1 == v.size())
            v[i] = move(s);  // expect: clean
        else
            v[i] = s;  // expect: clean
    }
}

void last_iterator(string s, Strings& v) {
    for (auto it = v.begin(); it != v.end(); ++it) {
        if (std::next(it) == v.end())
            *it = move(s);  // expect: clean
        else
            *it = s;  // expect: clean
    }
}

void unqualified_capture(string s) {
    auto f = [t = move(s)] {};
    show(s);  // expect: use-after-move s
}

void binding(std::pair<string, string> p) {
    auto [a, b] = p;
    sink(move(a));
    show(a);  // expect: use-after-move a
}

void overwrite(string&& s) { s = text(); }
void callee_only_writes(string s) {
    overwrite(move(s));
    show(s);  // expect: clean
}

void container_changes_between_tests(string s, Strings& v) {
    if (v.empty()) sink(move(s));
    v.push_back("a");
    if (!v.empty()) show(s);  // expect: use-after-move s
}

void same_case_twice(string s, int k) {
    switch (k) {
        case 1:
            sink(move(s));
            break;
        default:
            break;
    }
    if (k == 1) show(s);  // expect: use-after-move s
}

void field_that_callee_took(Rec r) {
    take_a(move(r));
    show(r.a);  // expect: use-after-move r.a
}

void moved_before_last_iterator(string s, Strings& v) {
    for (auto it = v.begin(); it != v.end(); ++it)
        if (std::next(it) != v.end()) *it = move(s);  // expect: use-after-move s
}
