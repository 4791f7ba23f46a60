// Ways for a pointer to reach the source without naming it again.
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

static const string* kept;
static std::string_view kept_view;
struct Ref { const string& s; };
struct Viewer { std::string_view v; Viewer(const string& s) : v(s) {} };
struct Enrolled { Enrolled(const string& s) { kept = &s; } };
struct Listener { virtual void on(const string&) {} virtual ~Listener() = default; };
struct Keeper : Listener { void on(const string& s) override { kept = &s; } };
struct Knot { string s; const char* p; };
struct Holder { const string* p = nullptr; void watch(const string& s) { p = &s; } void print() const { show(*p); } };
struct Selfish { string s = text(); Selfish() { kept = &s; } };
struct Range { const string& s; const char* begin() const { kept = &s; return s.data(); } const char* end() const { return s.data(); } };
static void out(const string& s, const string** where) { *where = &s; }
static void deep(const string& s, int n) { if (n) deep(s, n - 1); else kept = &s; }
static Selfish make_selfish() { return Selfish(); }

static void case_aggregate() {
    string s = text(); Ref r{s};
    sink(s);  // expect: keep s used-again
    show(r.s);
}
static void case_conversion_in_braces() {
    string s = text(); struct W { std::string_view v; } w{s};
    sink(s);  // expect: keep s used-again
    show(w.v);
}
static void case_emplaced_view() {
    string s = text(); std::vector<std::string_view> v; v.emplace_back(s);
    sink(s);  // expect: keep s used-again
    show(v[0]);
}
static void case_pushed_view() {
    string s = text(); std::map<int, std::string_view> m; m[1] = s;
    sink(s);  // expect: keep s used-again
    show(m[1]);
}
static void case_nested_braces() {
    string s = text(); std::map<int, std::string_view> m{{1, s}};
    sink(s);  // expect: keep s used-again
    show(m[1]);
}
static void case_built_by_the_library() {
    string s = text(); auto p = std::make_shared<Viewer>(s);
    sink(s);  // expect: keep s used-again
    show(p->v);
    string t = text(); std::optional<Enrolled> e(t);
    sink(t);  // expect: keep t escapes
    show(*kept);
    string u = text(); std::vector<Enrolled> all; all.emplace_back(u);
    sink(u);  // expect: keep u escapes
    show(*kept);
}
static void case_virtual() {
    string s = text(); Keeper k; Listener& l = k; l.on(s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}
static void case_function_object() {
    string s = text(); std::function<void(const string&)> f = [](const string& x) { kept = &x; }; f(s);
    sink(s);  // expect: keep s unseen-function
    show(*kept);
}
static void case_algorithm() {
    std::vector<string> v{text()}; std::for_each(v.begin(), v.end(), [](const string& x) { kept = &x; });
    auto w = v;  // expect: keep v escapes
    w[0][0] = 35; show(*kept);
}
static void case_generic_lambda() {
    string s = text(); auto f = [](const auto& x) { kept = &x; }; f(s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}
static void case_lambda_stores_a_capture() {
    string s = text(); const string* p = nullptr; [&] { p = &s; }();
    sink(s);  // expect: keep s used-again
    show(*p);
}
static void case_init_captures() {
    string s = text(), t = text(), u = text();
    auto f = [&r = s, p = &t, v = std::string_view(u)] { show(r); show(*p); show(v); };
    sink(s);  // expect: keep s used-again
    sink(t);  // expect: keep t used-again
    sink(u);  // expect: keep u used-again
    f();
}
static void case_method() {
    string s = text(); Holder h; h.watch(s); Holder twin = h;
    sink(s);  // expect: keep s used-again
    twin.print();
}
static void case_out_parameter() {
    string s = text(); const string* p; out(s, &p);
    sink(s);  // expect: keep s used-again
    show(*p);
}
static void case_recursion() {
    string s = text(); deep(s, 3);
    sink(s);  // expect: keep s escapes
    show(*kept);
}
static void case_wrappers() {
    string s = text(), t = text(), u = text();
    auto r = std::cref(s); auto both = std::tie(t); auto bound = std::bind(show, std::cref(u));
    sink(s);  // expect: keep s used-again
    sink(t);  // expect: keep t used-again
    sink(u);  // expect: keep u escapes
    show(r.get()); show(std::get<0>(both)); bound();
}
static void case_bindings() {
    std::pair<string, int> p{text(), 1}; auto& [a, b] = p;
    sink(p.first);  // expect: keep p.first used-again
    show(a);
}
static void case_chosen_reference() {
    string s = text(), t = "a"; const string& m = std::max(s, t); const string& c = t.empty() ? t : s;
    sink(s);  // expect: keep s used-again
    show(m); show(c);
}
static void case_pointer_to_pointer() {
    string s = text(); string* p = nullptr; string** q = &p; *q = &s;
    sink(s);  // expect: keep s used-again
    show(*p);
}
static void case_erased_address() {
    string s = text(), t = text(); void* v = &s; auto n = reinterpret_cast<std::size_t>(&t);
    sink(s);  // expect: keep s used-again
    sink(t);  // expect: keep t escapes
    show(*static_cast<string*>(v)); show(*reinterpret_cast<string*>(n));
}
static void case_heap() {
    string s = text(), t = text(); auto* r = new Ref{s}; auto u = std::make_unique<Holder>(); u->p = &t;
    sink(s);  // expect: keep s used-again
    sink(t);  // expect: keep t used-again
    show(r->s); u->print(); delete r;
}
static void case_swapped_pointers() {
    string s = text(); string *p = &s, *q = nullptr; std::swap(p, q);
    sink(s);  // expect: keep s used-again
    show(*q);
}
static void case_array_of_pointers() {
    string s = text(); const string* all[] = {&s}; const string** first = all;
    sink(s);  // expect: keep s used-again
    show(**first);
}
static void case_points_into_itself() {
    Knot k; k.s = text(); k.p = k.s.c_str();
    Knot c = k;  // expect: keep k used-again
    c.s[0] = 35; show(c.p);
}
static void case_registered_at_birth() {
    Selfish a = make_selfish();
    sink(a.s);  // expect: keep a.s escapes
    show(*kept);
}
static void case_own_range() {
    string s = text(); for (char c : Range{s}) std::cout << c;
    sink(s);  // expect: keep s escapes
    show(*kept);
}
static void case_element_of_a_loop() {
    std::vector<string> v{text(), text()};
    for (auto& e : v) kept_view = e;
    auto w = v;  // expect: keep v escapes
    w[1][0] = 35; show(kept_view);
}
static void case_copied_while_iterated() {
    std::vector<string> v{text(), text()};
    for (const string& e : v) {
        auto w = v;  // expect: keep v used-again
        w[0][0] = 35; show(e); break;
    }
}
static void case_blind_spots() {
    string s = text(), t = text(); int ids[] = {1};
    sink(s);  // expect: keep s unknown-code
    switch (show(s); 1) { default: break; }
    sink(t);  // expect: keep t unknown-code
    for (auto& r = t; int i : ids) show(r.substr(i));
}
static void case_thrown_pointer() {
    string s = text();
    try { throw &s; } catch (string* p) {
        sink(s);  // expect: keep s escapes
        show(*p);
    }
}
static void case_static_reference() {
    string s = text(); static const string& first = s;
    sink(s);  // expect: keep s escapes
    show(first);
}
static void case_found_element() {
    std::map<int, string> m{{1, text()}}; auto it = m.find(1); const string& r = it->second;
    auto n = m;  // expect: keep m used-again
    n[1][0] = 35; show(r);
}
static void case_temporary_guard() {
    struct Later { const string& s; ~Later() { show(s); } };
    string s = text();
    Later{s}, sink(s);  // expect: keep s used-again
}
static void case_harmless_lookups() {
    string s = text(), t = text(); std::map<string, int> m; std::ostringstream os;
    auto it = m.find(s); os << s; std::printf("%s\n", s.c_str());
    sink(s);  // expect: move s
    std::cout << (it == m.end()) << os.str();
    std::vector<string> v{t, text()};  // expect: move t
    std::sort(v.begin(), v.end(), [](const string& a, const string& b) { return a < b; });
    assert(!v.empty());
    auto w = v;  // expect: move v
    show(w[0]);
}

int main() {
    case_aggregate();
    case_conversion_in_braces();
    case_emplaced_view();
    case_pushed_view();
    case_nested_braces();
    case_built_by_the_library();
    case_virtual();
    case_function_object();
    case_algorithm();
    case_generic_lambda();
    case_lambda_stores_a_capture();
    case_init_captures();
    case_method();
    case_out_parameter();
    case_recursion();
    case_wrappers();
    case_bindings();
    case_chosen_reference();
    case_pointer_to_pointer();
    case_erased_address();
    case_heap();
    case_swapped_pointers();
    case_array_of_pointers();
    case_points_into_itself();
    case_registered_at_birth();
    case_own_range();
    case_element_of_a_loop();
    case_copied_while_iterated();
    case_blind_spots();
    case_thrown_pointer();
    case_static_reference();
    case_found_element();
    case_temporary_guard();
    case_harmless_lookups();
}
