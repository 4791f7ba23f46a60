// Copies of a part that no name spells: an element, an accessor's result, or what a pointer leads to.
#include <any>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

using Text = std::string;
using Texts = std::vector<Text>;

static Text text(const char* tag) { return Text(tag) + "-0123456789abcdefghijklmn"; }
static Texts texts() { return {text("a"), text("b"), text("c")}; }
static void show(const Text& s) { std::printf("[%s]\n", s.c_str()); }
static void show_all(const Texts& all) { for (const Text& s : all) show(s); }
static void sink(Text s) {
    if (!s.empty()) s[0] = '#';
    show(s);
}

struct Rec { Text a, b; };
struct Loud {
    Texts lines = texts();
    ~Loud() { show_all(lines); }
};
struct Box {
    Text own = text("own");
    Text* other = nullptr;
    Text& inner() { return own; }
    Text& either() { return other ? *other : own; }
};
static Text global = text("global");

static void elements(int i) {
    Texts v = texts(), w = texts();
    sink(v[i]);  // expect: move v[i]
    sink(w.at(i));  // expect: keep w.at(i) used-again
    show(w[1]);
    sink(texts()[i]);  // expect: move texts()[i]
    Text row[2] = {text("0"), text("1")};
    sink(row[i]);  // expect: move row[i]
}

static void temporaries_in_a_loop() {
    for (int i = 0; i < 2; ++i) sink(texts()[i]);  // expect: move texts()[i]
}

static void entries() {
    std::map<int, Text> m{{1, text("m")}}, n = m;
    auto it = m.find(1);
    if (it != m.end()) sink(it->second);  // expect: move it->second
    auto jt = n.find(1);
    sink(jt->second);  // expect: keep jt->second used-again
    show(n[1]);
}

static void earlier_pointer() {
    Texts v = texts();
    const Text* first = &v[0];
    sink(v[0]);  // expect: keep v[0] used-again
    show(*first);
}

static void handed_on() {
    Texts v = texts();
    Text& first = v[0];
    Texts w = std::move(v);
    sink(first);  // expect: keep first used-again
    show_all(w);
}

static void one_of_two(bool which) {
    Texts v = texts(), w = texts();
    Text* p = which ? &v[0] : &w[0];
    sink(*p);  // expect: keep *p used-again
    show_all(w);
    sink(*p);  // expect: move *p
}

static void accessors() {
    Box box, lender;
    sink(box.inner());  // expect: move box.inner()
    lender.other = &global;
    sink(lender.either());  // expect: keep lender.either() not-owned
}

static void destructor_reads() {
    Loud loud;
    Text& first = loud.lines[0];
    sink(first);  // expect: keep first used-again
}

static void erased_destructor_reads() {
    std::any any = std::make_any<Loud>();
    Text& first = std::any_cast<Loud&>(any).lines[0];
    sink(first);
}

struct Plain { Text name = text("plain"); };
struct Noisy : Plain { ~Noisy() { show(name); } };
static void derived_destructor_reads() {
    std::shared_ptr<Plain> p = std::make_shared<Noisy>();
    sink(p->name);
}

static void offered(Loud&& loud) {
    auto it = loud.lines.begin();
    sink(*it);  // expect: keep *it not-owned
}

static void wrappers() {
    std::variant<int, Text> v = text("v");
    sink(std::get<Text>(v));  // expect: move std::get<Text>(v)
    Text named = text("named");
    std::tuple<Text&, int> tied(named, 1);
    sink(std::get<0>(tied));  // expect: keep std::get<0>(tied) used-again
    show(named);
    std::optional<Rec> o = Rec{text("a"), text("b")};
    sink(o->a);  // expect: move o->a
    sink(o->b);  // expect: keep o->b used-again
    show(o->b);
}

static std::unique_ptr<Rec> fresh() { return std::make_unique<Rec>(Rec{text("a"), text("b")}); }
static std::shared_ptr<Rec> cached() {
    static auto one = std::make_shared<Rec>(Rec{text("a"), text("b")});
    return one;
}

static void only_owner() {
    auto p = fresh();
    sink(p->a);  // expect: move p->a
    auto q = std::make_unique<Texts>(texts());
    for (Text& each : *q) sink(each);  // expect: move each
}

static std::unique_ptr<Rec> other_owners() {
    auto q = fresh();
    sink(cached()->a);  // expect: keep cached()->a not-owned
    Rec* raw = q.get();
    auto result = std::move(q);
    sink(raw->a);  // expect: keep raw->a not-owned
    return result;
}

static void one_of_many() {
    Rec* all[2];
    for (Rec*& each : all) each = new Rec{text("a"), text("b")};
    sink(all[0]->a);  // expect: keep all[0]->a used-again
    all[1]->a = text("new");
    show(all[0]->a);
    for (Rec* each : all) delete each;
}

static void walks() {
    Texts v = texts(), w = texts(), x = texts(), y = texts();
    for (std::size_t i = 0; i < v.size(); ++i) sink(v[i]);  // expect: move v[i]
    for (auto it = w.begin(), end = w.end(); it != end; it++) sink(*it);  // expect: move *it
    for (std::size_t i = 0; i < x.size(); ++i) {
        sink(x[i]);  // expect: keep x[i] used-again
        if (i > 0) show(x[i - 1]);
    }
    for (int round = 0; round < 2; ++round)
        for (std::size_t i = 0; i < y.size(); ++i) sink(y[i]);  // expect: keep y[i] used-again
}

static void walks_over_records() {
    std::vector<Rec> v(2, Rec{text("a"), text("b")});
    for (std::size_t i = 0; i < v.size(); i++) {
        Rec& rec = v[i];
        sink(rec.a);  // expect: move rec.a
        sink(v[i].b);  // expect: keep v[i].b used-again
        show(rec.b);
    }
    std::map<int, Texts> m{{1, texts()}, {2, texts()}};
    for (auto it = m.begin(); it != m.end(); ++it) sink(it->second[0]);  // expect: move it->second[0]
}

static void step_back(int& i) { --i; }
static void walks_that_go_back() {
    Texts v = texts(), w = texts();
    bool again = true;
    for (int i = 0; i < 3; ++i) {
        sink(v[i]);  // expect: keep v[i] used-again
        if (std::exchange(again, false)) step_back(i);
    }
    auto first = w.begin();
    for (auto it = w.begin(); it != w.end(); ++it) {
        sink(*it);  // expect: keep *it used-again
        if (it - first == 2 && !std::exchange(again, true)) it = first;
    }
}

static void refilled_in_a_walk() {
    Texts v = texts();
    Texts& same = v;
    for (std::size_t i = 0; i < v.size(); ++i) {
        same = texts();
        sink(v[i]);  // expect: keep v[i] used-again
    }
    show_all(v);
}

static void last_in_a_walk() {
    Texts v = texts(), out;
    for (Text& each : v) {
        out.push_back(each);  // expect: keep each used-again
        if (out.size() < 3) continue;
        sink(v.back());  // expect: keep v.back() used-again
        show(each);
        break;
    }
}

class Outcome {
    Text value_ = text("value"), error_ = text("error");
  public:
    const Text& value() const& { return value_; }
    Text&& value() && { return std::move(value_); }
    const Text& error() const& { return error_; }
    Text&& error() && { return std::move(value_); }
};

static void overloads_for_rvalues() {
    Outcome a, b, c;
    sink(a.value());  // expect: move a
    sink(b.error());  // expect: keep b.error() const
    sink(c.value());  // expect: keep c used-again
    show(c.value());
    std::optional<Text> o = text("o");
    sink(o.value_or("none"));  // expect: keep o used-again
    sink(o.value_or("none"));  // expect: move o
}

static void constants(int i) {
    const Texts v = texts();
    sink(v[i]);  // expect: move v[i]
    const Text cast = text("cast");
    sink(std::move(cast));  // expect: move cast
    const Text early = text("early");
    sink(std::move(early));  // expect: keep early used-again
    sink(early);  // expect: keep early used-again
}

struct Slots {
    Texts all = texts();
    Text take_first() {
        Text first = all[0];  // expect: move all[0]
        all.clear();
        return first;
    }
    Text peek_first(const Text& other) {
        Text first = all[0];  // expect: keep all[0] used-again
        show(other);
        all.clear();
        return first;
    }
};

template <class D> struct Mixin {
    Text tag;
    Text& name() { return static_cast<D*>(this)->own; }
};
struct Named : Mixin<Named> { Text own = text("own"); };
static Text reset_base(Mixin<Named>& base) {
    Text name = base.name();  // expect: keep base.name() not-owned
    base = Mixin<Named>();
    return name;
}

int main() {
    elements(1), temporaries_in_a_loop(), entries(), earlier_pointer(), handed_on(), one_of_two(false), accessors();
    destructor_reads(), erased_destructor_reads(), derived_destructor_reads(), offered(Loud()), wrappers();
    only_owner(), show(other_owners()->a), show(cached()->a), show(global), one_of_many();
    walks(), walks_over_records(), walks_that_go_back(), refilled_in_a_walk(), last_in_a_walk();
    overloads_for_rvalues(), constants(1);
    Slots one, two;
    show(one.take_first()), show(two.peek_first(two.all[0]));
    Named named;
    show(reset_base(named)), show(named.own);
}
