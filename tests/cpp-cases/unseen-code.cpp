// Code that runs, and addresses that are kept, where the tree doesn't show it.
#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <exception>
#include <functional>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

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
template <class T>
void take(T v) {
    T w = std::move(v);
}
struct Obj {
    ~Obj() { show("gone"); }
};
struct Err {
    const string* p;
};

static const string* kept;
struct Commit {
    const string* p;
    ~Commit() { kept = p; }
};
static void case_destructor_publishes() {
    string s = text();
    {
        Commit c{&s};
    }
    sink(s);  // expect: keep s escapes
    show(*kept);
}

static void case_temporary_publishes() {
    string s = text();
    Commit{&s};
    sink(s);  // expect: keep s escapes
    show(*kept);
}

struct Port {
    virtual void put(const string&) {}
    virtual void dump() {}
};
template <class T>
struct Keeper : Port {
    const T* p;
    void put(const string& s) override { p = &s; }
    void dump() override { show(*p); }
};
static void feed(Port& port) {
    string s = text();
    port.put(s);
    sink(s);  // expect: keep s escapes
    port.dump();
}
static void case_override_in_template() {
    Keeper<string> k;
    feed(k);
}

struct Traced {
    const string* p;
    ~Traced() {
#ifdef AUDIT
        show(*p);
#endif
    }
};
static void case_destructor_empty_in_this_build() {
    string s = text();
    Traced t{&s};
    sink(s);  // expect: keep s escapes
}

struct Dbg {
    string a;
#ifdef AUDIT
    ~Dbg() { show(a); }
#endif
};
static void case_destructor_of_another_build() {
    Dbg d{text()};
    sink(d.a);  // expect: keep d.a destructor
}

static void case_thrown_by_library() {
    string s = text();
    try {
        std::throw_with_nested(Err{&s});
    } catch (Err& x) {
        sink(s);  // expect: keep s escapes
        show(*x.p);
    }
}

struct Rank {
    std::vector<int> w;
    bool operator()(int a, int b) const { return w.empty() ? a < b : a > b; }
};
static void case_comparison_outlasts_clear() {
    std::set<int, Rank> s(Rank{{1}}), o;
    s.insert(1);
    o = s;  // expect: keep s used-again
    s.clear();
    s.insert(1);
    s.insert(2);
    std::cout << *s.begin();
}

static void ints(std::vector<int> v) { v.push_back(1); }
static void case_room_outlasts_clear() {
    std::vector<int> v;
    v.reserve(100);
    for (int i = 0; i < 2; i++) {
        v.clear();
        v.push_back(7);
        int* p = &v[0];
        for (int j = 0; j < 50; j++) v.push_back(j);
        std::cout << *p;
        ints(v);  // expect: keep v reserved
    }
}

struct Loud {
    Loud() {}
    Loud(const Loud&) { show("copy"); }
    Loud(Loud&&) { show("move"); }
};
template <class T>
void inner(T v) {
    T w = v;  // expect: keep v hand-written
}
template <class T>
void middle(T& v) {
    inner(v);
}
static void case_instantiated_by_generic_lambda() {
    inner(text());
    auto f = [](auto& x) { middle(x); };
    Loud l;
    f(l);
}

template <class T>
void inner2(T v) {
    T w = v;  // expect: keep v hand-written
}
template <class T>
struct Box : Port {
    void dump() override { inner2(T{}); }
};
static void case_instantiated_by_virtual_method() {
    inner2(text());
    Box<Loud> b;
    Port& p = b;
    p.dump();
}

struct Lru {
    std::list<string> order;
    std::list<string>::iterator top;
};
static void lru(Lru a) {
    Lru b = a;  // expect: keep a self-pointing
    *b.top = "changed";
    show(b.order.front());
}
static void fill(Lru& a) {
    a.order.push_back(text());
    a.top = a.order.begin();
}
static void case_own_iterator() {
    Lru a;
    fill(a);
    Lru b = a;
    *b.top = "changed";
    show(b.order.front());
}

static void case_pointer_as_bytes() {
    string s = text();
    const string* p = &s;
    char buf[8];
    std::memcpy(buf, &p, 8);
    sink(s);  // expect: keep s escapes
    const string* q;
    std::memcpy(&q, buf, 8);
    show(*q);
}

static void case_from_field_to_object() {
    Rec r{text(), text()};
    auto* p = reinterpret_cast<Rec*>(&r.a);
    sink(r.b);  // expect: keep r.b used-again
    show(p->b);
}

struct Glob {
    void see(const string& s) { kept = &s; }
    void me() { kept = &n; }
    string n = text();
};
static void case_pointer_to_method() {
    string s = text();
    Glob w;
    std::invoke(&Glob::see, w, s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}

static void case_wrapped_callable() {
    string s = text();
    auto l = [](const string& x) { kept = &x; };
    std::ref(l)(s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}

struct KeepBase {
    void operator()(const string& s) { kept = &s; }
};
struct KeepDerived : KeepBase {};
static void case_inherited_call_operator() {
    Strings v{text()};
    std::for_each(v.begin(), v.end(), KeepDerived{});
    Strings w = v;  // expect: keep v escapes
    w[0] = "z";
    show(*kept);
}

struct Out {
    Out& operator*() { return *this; }
    Out& operator++() { return *this; }
    Out& operator=(const string& s) {
        kept = &s;
        return *this;
    }
    using iterator_category = std::output_iterator_tag;
    using value_type = void;
    using difference_type = void;
    using pointer = void;
    using reference = void;
};
static void case_own_output_iterator() {
    Strings v{text()};
    std::copy(v.begin(), v.end(), Out{});
    Strings w = v;  // expect: keep v escapes
    w[0] = "z";
    show(*kept);
}

struct Reg {
    Reg(const string& s) { kept = &s; }
};
static void case_converting_algorithm() {
    Strings v{text()};
    std::vector<Reg> r;
    std::copy(v.begin(), v.end(), std::back_inserter(r));
    Strings w = v;  // expect: keep v escapes
    w[0] = "z";
    show(*kept);
}

struct Conv {
    string n = text();
    operator int() const {
        kept = &n;
        return 1;
    }
};
static void case_conversion_operator() {
    Conv c;
    std::vector<int> v;
    v.emplace_back(c);
    sink(c.n);  // expect: keep c.n escapes
    show(*kept);
}

struct B1 {
    B1(const string&) { show("l"); }
    B1(string&&) { show("r"); }
};
struct D1 : B1 {
    using B1::B1;
    D1(string s, int) : B1(s) { show(s); }
};
static void case_inherited_overloads() {
    string s = text();
    std::make_unique<D1>(s);  // expect: keep s receiver
}

struct Hook {
    const string& r;
    int n = (kept = &r, 1);
};
static void case_default_member_initialiser() {
    string s = text();
    {
        Hook h{s};
    }
    sink(s);  // expect: keep s escapes
    show(*kept);
}

struct Hold {
    std::shared_ptr<Obj> p;
};
static void case_share_into_temporary() {
    auto p = std::make_shared<Obj>();
    Hold{}.p = p;  // expect: keep p earlier-release
    std::cout << "after\n";
}

struct Peek {
    std::shared_ptr<Obj>* slot;
};
static std::ostream& operator<<(std::ostream& o, const Peek& p) {
    p.slot->reset();
    return o;
}
static std::shared_ptr<Obj> slot;
static std::ostream& drop(std::ostream& o) {
    slot.reset();
    return o;
}
static void case_own_manipulator() {
    auto p = std::make_shared<Obj>();
    slot = p;  // expect: keep p earlier-release
    std::cout << drop << "after\n";
}

template <class T>
struct Arena {
    using value_type = T;
    int id = 0;
    Arena(int i = 0) : id(i) {}
    template <class U>
    Arena(const Arena<U>& o) : id(o.id) {}
    T* allocate(size_t n) { return (T*)malloc(n * sizeof(T)); }
    void deallocate(T* p, size_t) { free(p); }
    Arena select_on_container_copy_construction() const { return Arena(0); }
    bool operator==(const Arena& o) const { return id == o.id; }
};
static void case_own_allocator() {
    std::vector<int, Arena<int>> a(Arena<int>(3));
    auto b = a;  // expect: keep a hand-written
    std::cout << b.get_allocator().id;
}

struct App {
    string s = text();
    App& operator=(const string& o) {
        s += o;
        return *this;
    }
};
static void case_optional_assigns_in_place() {
    std::optional<std::pair<App, int>> o(std::in_place);
    auto p = o;  // expect: keep o used-again
    o = std::make_pair(text(), 1);
    show(o->first.s);
}

struct VB {
    string n = text();
};
struct L : virtual VB {};
struct R : virtual VB {};
struct Dia : L, R {};
static void case_virtual_base() {
    Dia a, b;
    b = a;  // expect: keep a hand-written
    show(b.n);
}

static void case_elements_moved_by_algorithm() {
    std::vector<Strings> a{{text()}}, b(1);
    auto* p = &a[0][0];
    std::move(a.begin(), a.end(), b.begin());
    auto o = b;  // expect: keep b used-again
    o[0][0] = "z";
    show(*p);
}

struct Tp {
    string n = text();
    template <int I>
    int get() const {
        kept = &n;
        return 1;
    }
};
template <>
struct std::tuple_size<Tp> : std::integral_constant<size_t, 1> {};
template <>
struct std::tuple_element<0, Tp> {
    using type = int;
};
static void case_own_getter() {
    Tp t;
    {
        auto& [a] = t;
    }
    sink(t.n);  // expect: keep t.n escapes
    show(*kept);
}

static void case_kept_by_stream() {
    string s = text();
    std::ostringstream o;
    o.pword(0) = &s;
    sink(s);  // expect: keep s escapes
    show(*(string*)o.pword(0));
}

static void case_variable_length() {
    string s = text();
    sink(s);  // expect: keep s hidden-use
    std::cout << sizeof(char[s.size() + 1]);
}

struct Link {
    const string** out;
    const string* in;
    void go() { *out = in; }
};
static void case_one_pointee_given_another() {
    string s = text();
    const string* p;
    Link l{&p, &s};
    l.go();
    sink(s);  // expect: keep s used-again
    show(*p);
}

struct Parser {
    std::string_view src;
    std::vector<std::string_view>* out;
    void run() { out->push_back(src); }
};
static void case_view_passed_between_pointees() {
    string s = text();
    std::vector<std::string_view> o;
    Parser p{s, &o};
    p.run();
    string t = s;  // expect: keep s used-again
    t[0] = 'q';
    show(o[0]);
}

static void viaptr2(string&& s) {
    sink(s);  // expect: keep s moved-from-state
}
static void case_rvalue_through_pointer() {
    static string s = text();
    auto f = viaptr2;
    f(std::move(s));
    show(s);  // sysm: allow
}

static void via4(string&& s) {
    sink(s);  // expect: keep s caller-uses
}
static void case_rvalue_of_static() {
    static string g = text();
    via4(std::move(g));
    show(g);
}

static void via6(Rec&& r) {
    sink(r.a);  // expect: keep r.a caller-uses
    take(std::move(r.b));
}
struct H6 {
    Rec r{text(), text()};
    void go() { via6(std::move(r)); }
};
static void case_rvalue_taken_in_part() {
    H6 h;
    h.go();
    show(h.r.a);
}

static void vf(int n, ...) {
    va_list a;
    __builtin_va_start(a, n);
    kept = __builtin_va_arg(a, const string*);
}
static void case_ellipsis() {
    string s = text();
    vf(1, &s);
    sink(s);  // expect: keep s escapes
    show(*kept);
}

struct Ctor {
    Ctor(const string& s) : Ctor(&s) {}
    Ctor(const string* s) : p(s) {}
    const string* p;
};
static void case_delegating_constructor() {
    string s = text();
    Ctor c(s);
    sink(s);  // expect: keep s used-again
    show(*c.p);
}

struct Inh : Ctor {
    using Ctor::Ctor;
};
static void case_inherited_constructor() {
    string s = text();
    Inh c(s);
    sink(s);  // expect: keep s used-again
    show(*c.p);
}

static Strings pass(Strings v) { return v; }
static void case_container_passed_back() {
    Strings v{text()};
    auto* p = &v[0];
    Strings w = pass(std::move(v));
    Strings x = w;  // expect: keep w used-again
    x[0] = "z";
    show(*p);
}

static Strings made() {
    Strings v{text()};
    kept = &v[0];
    return v;
}
static void case_returned_container() {
    Strings w = made();
    Strings x = w;  // expect: keep w escapes
    x[0] = "z";
    show(*kept);
}

static void case_captured_binding() {
    Rec r{text(), text()};
    auto& [a, b] = r;
    sink(r.a);  // expect: keep r.a used-again
    [a] { show(a); }();
}

static void case_tuples_of_references() {
    string x = text(), o = text('o');
    std::vector<std::tuple<string&>> a{std::tie(x)}, b{std::tie(o)};
    a = b;  // expect: keep b hand-written
    show(x);
}

static Rec rec() { return {text(), text('y')}; }
static void case_binding_of_own_value() {
    auto [a, b] = rec();
    sink(a);  // expect: move a
    show(b);
}

static void case_binding_of_another() {
    Rec r = rec();
    auto&& [a, b] = r;
    sink(a);  // expect: keep a used-again
    show(r.a);
}

static void case_try_emplace() {
    string s = text();
    std::map<int, string> m;
    m.try_emplace(1, s);  // expect: move s
}

struct SB {
    string a = text();
};
struct SD : SB {
    string a = text('d');
};
static void case_hidden_field() {
    SD d;
    sink(d.SB::a);  // expect: keep d.SB::a used-again
    d.a = text();
    show(d.SB::a);
}

struct L1 : SB {};
struct L2 : SB {};
struct LL : L1, L2 {};
static void case_base_twice() {
    LL d;
    sink(d.L1::a);  // expect: keep d.L1::a used-again
    d.L2::a = text();
    show(d.L1::a);
}

static void case_unevaluated_refill() {
    string s = text();
    sink(s);  // expect: keep s used-again
    __builtin_constant_p((s.clear(), 1));
    show(s);
}

void trade(Strings& one, Strings& other);
inline void traded_out_of_sight() {
    Strings v{text()}, w;
    const string* first = &v[0];
    trade(v, w);
    Strings x = w;  // expect: keep w unseen-function
    x[0] = "z";
    show(*first);
}

inline void traded_but_never_pointed_into() {
    Strings v{text()}, w;
    trade(v, w);
    Strings x = w;  // expect: move w
}

int main() {
    case_destructor_publishes();
    case_temporary_publishes();
    case_override_in_template();
    case_destructor_empty_in_this_build();
    case_destructor_of_another_build();
    case_thrown_by_library();
    case_comparison_outlasts_clear();
    case_room_outlasts_clear();
    case_instantiated_by_generic_lambda();
    case_instantiated_by_virtual_method();
    case_own_iterator();
    case_pointer_as_bytes();
    case_from_field_to_object();
    case_pointer_to_method();
    case_wrapped_callable();
    case_inherited_call_operator();
    case_own_output_iterator();
    case_converting_algorithm();
    case_conversion_operator();
    case_inherited_overloads();
    case_default_member_initialiser();
    case_share_into_temporary();
    case_own_manipulator();
    case_own_allocator();
    case_optional_assigns_in_place();
    case_virtual_base();
    case_elements_moved_by_algorithm();
    case_own_getter();
    case_kept_by_stream();
    case_variable_length();
    case_one_pointee_given_another();
    case_view_passed_between_pointees();
    case_rvalue_through_pointer();
    case_rvalue_of_static();
    case_rvalue_taken_in_part();
    case_ellipsis();
    case_delegating_constructor();
    case_inherited_constructor();
    case_container_passed_back();
    case_returned_container();
    case_captured_binding();
    case_tuples_of_references();
    case_binding_of_own_value();
    case_binding_of_another();
    case_try_emplace();
    case_hidden_field();
    case_base_twice();
    case_unevaluated_refill();
}
