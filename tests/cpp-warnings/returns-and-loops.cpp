// Copies near to what GCC warns of: redundant moves, moves to oneself, loop variables and unused values.
// Before C++20 fewer returns move by themselves.
// args: . -- -std=c++17
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>
using Text = std::string;
using List = std::vector<Text>;
struct ByValue { Text t; ByValue(Text x) : t(std::move(x)) {} };
struct ByRvalue { Text t; ByRvalue(Text&& x) : t(std::move(x)) {} ByRvalue(const Text& x) : t(x) {} };
struct Base { Text t; };
struct Derived : Base { int n = 0; };
struct Conv { Text t; operator Text() const& { return t; } operator Text() && { return std::move(t); } };
Text make() { return Text(40, 'a'); }
static List kept;
void sink(Text t) { kept.push_back(std::move(t)); }
ByValue returns_1() { Text s = make(); return s; }
ByRvalue returns_2() { Text s = make(); return s; }
ByValue returns_3(Text s) { s += '.'; return s; }
Base returns_4() { Derived d; d.t = make(); return d; }
Base returns_5(Derived d) { d.n++; return d; }
Text returns_6() { Conv c; c.t = make(); return c; }
Text returns_7(Text&& s) { return s; }
ByValue returns_8(Text&& s) { return s; }
Text returns_9() { const Text s = make(); return s; }
Text returns_10(bool b) { const Text s = make(), t = make(); if (b) return s; return t; }
Text returns_11(bool b) { Text s = make(), t = make(); return b ? s : t; }
Text returns_12() { Text s = make(); return (s); }
Text returns_13() { Text s = make(); return {s}; }
Text returns_14() { Text s = make(); return Text(s); }
Text returns_15() { Base b; b.t = make(); return b.t; }
Text returns_16(const Text s) { return s; }
std::shared_ptr<Base> returns_17() { auto p = std::make_shared<Derived>(); return p; }
std::shared_ptr<const Base> returns_18(std::shared_ptr<Base> p) { return p; }
std::pair<Text, long> returns_19() { std::pair<Text, int> p(make(), 1); return p; }
Text returns_20() { Text s = make(); return kept.empty(), s; }
Text returns_21() { Text s = make(); return static_cast<Text>(s); }
template <class T> ByValue returns_22(T s) { s += '.'; return s; }
template <class T> Text returns_23(T s) { s.t += '.'; return s; }
Text returns_24() { Text s = make(); Text& r = s; return r; }
Base returns_25(Derived&& d) { return d; }
void throws_1() { Text s = make(); throw s; }
void throws_2(Text s) { s += '.'; throw s; }
void throws_3() { Text s = make(); try { throw s; } catch (...) {} }
void throws_4() { try { throw make(); } catch (Text s) { sink(s); } }
void throws_5(Text&& s) { throw s; }
Text throws_6() { try { throw make(); } catch (Text s) { return s; } }
void assigns_itself_1() { Text s = make(); s = s; }
void assigns_itself_2() { Base b; b.t = make(); b.t = b.t; }
void assigns_itself_3() { Text s = make(); s = (s); s = make(); sink(s); }
void constant_1() { const Text s = make(); sink(s); }
void constant_2() { const Text s = make(); Text t = s; t += '.'; sink(t); }
template <class T> void constant_3(T s) { Text t = s; t += '.'; sink(t); }
template <class T> void constant_4() { T s = make(); Text t = s; t += '.'; sink(t); }
size_t loops_1(const std::map<Text, Text>& m) { size_t n = 0; for (std::pair<Text, Text> p : m) n += p.first.size(); return n; }
size_t loops_2(const std::map<Text, Text>& m) { size_t n = 0; for (auto p : m) n += p.first.size(); return n; }
size_t loops_3(const std::vector<const char*>& m) { size_t n = 0; for (Text p : m) n += p.size(); return n; }
size_t loops_4(const std::vector<Derived>& m) { size_t n = 0; for (Base p : m) n += p.t.size(); return n; }
void loops_5(List all) { for (const Text& t : all) sink(t); }
void loops_6(List all) { for (Text t : all) sink(t); }
size_t loops_7(const List& all) { size_t n = 0; for (Text t : all) n++; return n; }
size_t loops_8(const List& all) { size_t n = 0; for (Text t : all) { (void)t; n++; } return n; }
void hardly_uses_1(const Text& a) { Text b = a; }
void hardly_uses_2(Text a) { Text b = a; }
size_t hardly_uses_3(const Text& a) { Text b = a; return sizeof b; }
void hardly_uses_4(Text a) { a.size() ? void() : void(); }
size_t hardly_uses_5(Text a) { return [a] { return a.size(); }(); }
bool hardly_uses_6(const Text& a) { Text b = a; const Text* p = &b; return p != nullptr; }
struct G { Text n; List l; Text name() const { return n; } const List list() const { return l; } };
size_t gets_1(const G& g) { g.name(); for (auto t : g.list()) sink(t); Text x = std::move(g.name()); return g.name().size() + x.size(); }
Text gets_2(const G& g) { return std::move(g.name()); }
Text reads_1(Text s) { if (s.empty()) return Text(); return s + "."; }
std::optional<Text> wraps_1() { Text s = make(); return s; }
std::variant<int, Text> wraps_2() { Text s = make(); return s; }
std::optional<Text> wraps_3() { const Text s = make(); return s; }
std::optional<ByValue> wraps_4(Text s) { s += '.'; return s; }
Text wraps_5() { auto [a, b] = std::make_pair(make(), 1); (void)b; return a; }
size_t wraps_6(const std::map<Text, Text>& m) { size_t n = 0; for (auto [k, v] : m) n += k.size(); return n; }
int main() { returns_22(make()); returns_23(Conv()); constant_3(make()); constant_4<Text>(); constant_4<const Text>(); }
