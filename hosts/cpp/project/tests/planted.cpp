// Each function whose name begins with `by` has a copy that must stay, by another rule of the pointer analysis.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>
using std::string;
using Strings = std::vector<string>;
struct Pair { string a, b; };
static const string* kept;
static string global;
static void show(const string& s) { std::puts(s.c_str()); }
static void sink(string s) { show(s += '.'); }
static void sink_all(Strings all) { all.clear(); }
static void keep(const string& s) { kept = &s; }
static void put(const string** out, const string& s) { *out = &s; }
static void relay(const string*** out, const string*** in) { **out = **in; }
static const string** box(const string& s) { return new const string*(&s); }
static void trade(Strings& one, Strings& other) { one.swap(other); }
static void edit() { global += '.'; }
static void edit(string& s) { s += '.'; }
static bool same(const string& one, const string& other) { return &one == &other; }
static void show_b(const string& a) { show(reinterpret_cast<const Pair*>(&a)->b); }
static void take(string&& s) { sink(s); }
void unseen(const string*);

void by_pointer(string s) { const string* p = &s; sink(s); show(*p); }
void by_choice(string s, string t, bool c) { const string& r = c ? s : t; sink(s); show(r); }
void by_field(Pair pair) { const string& r = pair.a; sink(pair.a); show(r); }
void by_element(Strings all) { const string& r = all[0]; sink_all(all); show(r); }
void by_container(string s) { std::vector<const string*> all{&s}; std::vector<const string*>* p = &all; sink(s); std::printf("%zu", (*p)[0]->size()); }
static void show_deep(const string* const* const* p) { show(***p); }
void by_argument(string s) { const string* p = &s; const string** q = &p; sink(s); show_deep(&q); }
void by_global(string s) { kept = &s; sink(s); }
void by_holder(string s) { static const string** holder; const string* p = &s; holder = &p; sink(s); show(**holder); }
void by_callee(string s) { keep(s); sink(s); }
void by_unseen(string s) { unseen(&s); sink(s); }
void by_out_parameter(string s) { const string* p; put(&p, s); sink(s); show(*p); }
void by_relay(string s) { const string *p, *q = &s, **pp = &p, **qq = &q; relay(&pp, &qq); sink(s); show(*p); }
void by_allocation(string s) { const string** p = box(s); sink(s); show(**p); }
void by_move(Strings all) { const string& r = all[0]; Strings heir = std::move(all); sink_all(heir); show(r); }
void by_trade(Strings all) { const string& r = all[0]; Strings heir; trade(all, heir); sink_all(heir); show(r); }
void by_cast(Pair pair) { auto* whole = reinterpret_cast<Pair*>(&pair.a); sink(pair.b); show(whole->b); }
void by_callees_cast(Pair pair) { sink(pair.b); show_b(pair.a); }
void by_caller() { string s = "a"; take(std::move(s)); show(s); }
void by_global_write() { string copy = global; edit(); show(copy); }
void by_argument_write() { string s = "a"; string copy = s; edit(s); show(copy); show(s); }
void by_identity() { string s = "a"; string copy = s; std::printf("%d", same(copy, s)); }
void by_condition(string s, bool c) { const string* p = &s; if (c) sink(s); if (c) show(*p); }
void free_by_condition(string s, bool c) { const string* p = &s; if (c) sink(s); if (!c) show(*p); }
void free_to_go(string s) { string copy = global; show(copy); sink(s += '.'); sink(s); }
