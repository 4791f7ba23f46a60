// Alarms that depend on conditions, callees and closures.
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

struct Rec {
    string a, b; int n = 0;
    std::size_t first() const { return a.size(); }
    std::size_t second() const { return b.size(); }
    void reset() { a = b = ""; }
};
static void grow(string& s) { s += "x"; }

static void case_flag() {
    string s = text(); bool sent = false;
    for (int i = 0; i < 3; ++i) {
        if (!sent) { sink(std::move(s)); sent = true; }  // expect: clean
    }
}
static void case_last_round() {
    string s = text(); int n = text().size();
    for (int i = 0; i < n; ++i) {
        if (i + 1 == n) sink(std::move(s)); else s.size();  // expect: clean
    }
}
static void case_flag_changes() {
    string s = text(); bool give = !s.empty();
    if (give) sink(std::move(s));
    give = !give;
    if (!give) show(s);  // expect: use-after-move s
}
static void case_fields_in_methods() {
    Rec r{text(), text()};
    sink(std::move(r.a));
    std::cout << r.second() << r.n;  // expect: clean
    std::cout << r.first();  // expect: use-after-move r
}
static void case_refilled_by_method() {
    Rec r{text(), text()}; Rec other = std::move(r);
    r.reset();  // expect: clean
    std::cout << r.first();  // expect: clean
}
static void case_refilled_by_field() {
    Rec r{text(), text()}; Rec other = std::move(r);
    r.a = text(); r.b = text();
    Rec again = r;  // expect: clean
}
static void case_appended_by_callee() {
    string s = text(); sink(std::move(s));
    grow(s);  // expect: use-after-move s
}
static void case_closures() {
    string s = text(), t = text();
    auto print = [&] { show(s); };
    auto send = [&] { sink(std::move(t)); };
    sink(std::move(s));
    print();  // expect: use-after-move s
    send();
    show(t);  // expect: use-after-move t
}
static void case_moved_into_closure() {
    string s = text();
    auto f = [own = std::move(s)] { show(own); };
    show(s);  // expect: use-after-move s
}
static void case_pointer() {
    string s = text(); const string* p = &s; sink(std::move(s));
    show(*p);  // expect: use-after-move s
}
static void case_no_real_move() {
    const string c = text(); string s = text(); int n = 1;
    sink(std::move(c)); show(std::move(s)); int m = std::move(n);
    show(c + s); std::cout << n + m;  // expect: clean
}
static void case_read_again() {
    std::istringstream in("a\nb"); string line;
    while (std::getline(in, line)) sink(std::move(line));  // expect: clean
}
static void case_tested_pointer() {
    auto p = std::make_unique<int>(1); std::unique_ptr<int> q;
    if (text().empty()) q = std::move(p);
    if (p) std::cout << *p;  // expect: clean
}
static void case_switch() {
    string s = text(); int k = s.size();
    switch (k) { case 0: sink(std::move(s)); break; default: show(s); }  // expect: clean
}
static void case_assigned_from_itself() {
    string s = text();
    s = std::move(s) + "x";  // expect: clean
    show(s);  // expect: clean
}

int main() {
    case_flag();
    case_last_round();
    case_flag_changes();
    case_fields_in_methods();
    case_refilled_by_method();
    case_refilled_by_field();
    case_appended_by_callee();
    case_closures();
    case_moved_into_closure();
    case_pointer();
    case_no_real_move();
    case_read_again();
    case_tested_pointer();
    case_switch();
    case_assigned_from_itself();
}
