// Model-labelled. Copies that look unchanged, and whose `const&` would differ all the same.
#include <algorithm>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

using std::string;
using Strings = std::vector<string>;
static string text(char c = 'A') { return string(40, c); }
static void show(std::string_view s) { std::cout << s << '\n'; }
static void sink(string s) { show(s += '.'); }
struct Item {
    string name;
    int count = 0;
};
struct Rec {
    string a, b;
};

static string global = text();
static void edit_global() { global[0]++; }
static void which(string&) { show("mutable"); }
static void which(const string&) { show("const"); }
static std::unique_ptr<Item> make() { return std::make_unique<Item>(Item{text()}); }
static std::shared_ptr<Item> share() { return std::make_shared<Item>(Item{text()}); }
static void case_temporary_owner() {
    string y = make()->name;  // expect: copy y
    show(y);
}

struct Shape {
    string name = text();
    virtual void draw() const { show("shape"); }
};
struct Circle : Shape {
    void draw() const override { show("circle"); }
};
static void sliced(Shape s) { show(typeid(s).name()); }
static void drawn(const Shape& s) { s.draw(); }
static void sliced2(Shape s) {  // expect: copy s
    drawn(s);
}
static void case_sliced_parameter() {
    Circle c;
    sliced2(c);
    c.draw();
}

static void case_sliced_local() {
    Circle c;
    const Shape& r = c;
    Shape y = r;  // expect: copy y
    y.draw();
}

static void flush(Strings batch) {  // expect: copy batch
    std::cout << batch.size();
}
struct Queue {
    Strings batch;
    void add() {
        batch.push_back(text());
        flush(std::move(batch));
    }
};
static void case_caller_counts_on_move() {
    Queue q;
    q.add();
    q.add();
}

static int bump() {
    edit_global();
    return 1;
}
static void late(int, string s) {  // expect: copy s
    show(s);
}
static void case_sibling_operand() { late(bump(), global); }

struct Port {
    virtual void put(const string&) { show("base"); }
};
struct Mine : Port {
    void put(string s) {  // expect: copy s
        show(s);
    }
};
static void case_would_override() {
    Mine m;
    Port& p = m;
    p.put(global);
}

static void exchange(string a, string b) {  // expect: copy a
    show(a);
    show(b);
}
static void case_library_template_would_win() {
    string a = text(), b = text('y');
    exchange(a, b);
    show(a);
    show(b);
}

static void bytes(string s, unsigned char* out) {  // expect: copy s
    out[0] = 'q';
    show(s);
}
static void case_written_as_bytes() {
    string s = text();
    bytes(s, (unsigned char*)s.data());
    show(s);
}

static void case_mutable_lambda() {
    string x = text();
    string y = x;  // expect: copy y
    auto f = [y]() mutable { which(y); };
    f();
    show(x);
    show(y);
}

static void case_inserter() {
    Strings v{text()};
    auto out = std::back_inserter(v);
    Strings y = v;  // expect: copy y
    *out = text();
    std::cout << y.size() << v.size();
}

static void case_tuple_of_references() {
    string a = text(), b = text('b');
    auto t = std::tie(a), u = std::tie(b);
    string y = a;  // expect: copy y
    t = u;
    show(y);
    show(a);
}

static void case_stream_get() {
    std::istringstream in("q");
    string a = text();
    string y = a;  // expect: copy y
    in.get(a[0]);
    show(y);
    show(a);
}

struct Bump {
    void operator()(int) const { edit_global(); }
    void run() const { edit_global(); }
};
static void case_function_object() {
    std::vector<int> v{1};
    string y = global;  // expect: copy y
    std::for_each(v.begin(), v.end(), Bump{});
    show(y);
}

static void case_pointer_to_method() {
    Bump b;
    string y = global;  // expect: copy y
    std::invoke(&Bump::run, b);
    show(y);
}

struct Editor {
    Editor(int) { edit_global(); }
};
static void case_constructor_run_by_library() {
    std::vector<Editor> v;
    string y = global;  // expect: copy y
    v.emplace_back(1);
    show(y);
}

struct Later {
    string* p;
    ~Later() { (*p)[0]++; }
};
static void case_temporary_guard() {
    string x = text();
    string* p = &x;
    string y = x;  // expect: copy y
    Later{p};
    show(y);
    show(x);
}

static void dflt(int = bump()) {}
static void case_default_argument() {
    string y = global;  // expect: copy y
    dflt();
    show(y);
}

struct Init {
    int n = bump();
};
struct Init2 {
    int n = bump();
    Init2() {}
};
static void case_default_member_initialiser() {
    string y = global;  // expect: copy y
    Init i{};
    show(y);
}

struct Part {
    Editor e{1};
};
struct Whole : Init2 {
    Whole() {}
};
static void case_implicit_base_constructor() {
    string y = global;  // expect: copy y
    Whole i;
    show(y);
}

struct Ptr {
    string* p;
};
static void poke(const Ptr* e) { (*e->p)[0]++; }
static void case_pointer_behind_const() {
    string x = text();
    Ptr e{&x};
    const Ptr* q = &e;
    string y = x;  // expect: copy y
    poke(q);
    show(y);
    show(x);
}

static void case_element_changes_owner() {
    std::vector<Item> v{{text()}}, w;
    Item* e = &v[0];
    w.swap(v);
    string y = e->name;  // expect: copy y
    w[0].name[0]++;
    show(y);
}

static void sneaky(const string& s) { const_cast<string&>(s) += "!"; }
static void case_const_cast() {
    string x = text();
    string y = x;  // expect: copy y
    sneaky(y);
    show(x);
    show(y);
}

struct Cache {
    mutable Strings seen;
    void look() const { seen.push_back("a"); }
};
static void case_mutable_field() {
    Cache x;
    Cache y = x;  // expect: copy y
    y.look();
    std::cout << x.seen.size() << y.seen.size();
}

static void case_mutable_source() {
    Cache x;
    Strings y = x.seen;  // expect: copy y
    x.look();
    std::cout << x.seen.size() << y.size();
}

static void maybe() {
#ifdef AUDIT
    edit_global();
#endif
}
static void case_callee_of_another_build() {
    string y = global;  // expect: copy y
    maybe();
    show(y);
}

#ifdef AUDIT
#define TRACE() edit_global()
#else
#define TRACE()
#endif
static void case_macro_of_another_build() {
    string y = global;  // expect: copy y
    TRACE();
    show(y);
}

struct Rng {
    const char* begin() const {
        edit_global();
        return 0;
    }
    const char* end() const { return 0; }
};
static void case_own_range() {
    Rng r;
    string y = global;  // expect: copy y
    for (char c : r) {
    }
    show(y);
}

struct Key {
    int n;
    bool operator<(const Key& o) const {
        edit_global();
        return n < o.n;
    }
};
static void case_own_comparison() {
    std::set<Key> s{{1}};
    Key k{1};
    string y = global;  // expect: copy y
    s.find(k);
    show(y);
}

static bool same(const string& a, const string& b) { return &a == &b; }
static void case_address_compared_by_callee() {
    string x = text();
    string y = x;  // expect: copy y
    std::cout << same(x, y);
    show(x);
}

static void case_element() {
    Strings v{text()};
    string y = v[0];  // expect: alias y
    show(y);
    show(v[0]);
}

struct Lex {
    string cur = text();
    const string& peek() const { return cur; }
    const string& next() {
        cur[0]++;
        return cur;
    }
    const string& st() const {
        static string s;
        s += "a";
        return s;
    }
};
static void case_getter_changes() {
    Lex l;
    string y = l.peek();  // expect: copy y
    l.next();
    show(y);
}

static void case_getter() {
    Lex l;
    string y = l.peek();  // expect: alias y
    show(y);
}

static void case_binding_in_mutable_lambda() {
    std::map<int, string> m{{1, text()}};
    for (auto [k, v] : m) {  // expect: copy [k, v]
        [v]() mutable { which(v); }();
    }
}

static void case_binding() {
    std::map<int, string> m{{1, text()}};
    for (auto [k, v] : m) show(v);  // expect: alias [k, v]
}

struct Node {
    string name = text();
    std::unique_ptr<Node> next;
};
static std::unique_ptr<Node> head = std::make_unique<Node>();
static std::unique_ptr<Node> pop() { return std::move(head); }
static void case_adopted_by_smart_pointer() {
    Node* e = head.get();
    auto own = pop();
    string y = e->name;  // expect: copy y
    own.reset();
    show(y);
}

static void case_only_a_number_is_read() {
    Item x{text()};
    Item y = x;  // expect: copy y
    x.count++;
    std::cout << y.count;
    show(x.name);
}

static std::vector<int> gv{1};
static void setu() { *reinterpret_cast<unsigned*>(gv.data()) = 5; }
static void case_written_as_unsigned() {
    auto y = gv;  // expect: copy y
    setu();
    std::cout << y[0];
}

static void case_element_moved_in_braces() {
    Strings x{text()};
    auto y = x;  // expect: copy y
    Item z{std::move(x[0]), 1};
    show(y[0]);
}

int main() {
    case_temporary_owner();
    case_sliced_parameter();
    case_sliced_local();
    case_caller_counts_on_move();
    case_sibling_operand();
    case_would_override();
    case_library_template_would_win();
    case_written_as_bytes();
    case_mutable_lambda();
    case_inserter();
    case_tuple_of_references();
    case_stream_get();
    case_function_object();
    case_pointer_to_method();
    case_constructor_run_by_library();
    case_temporary_guard();
    case_default_argument();
    case_default_member_initialiser();
    case_implicit_base_constructor();
    case_pointer_behind_const();
    case_element_changes_owner();
    case_const_cast();
    case_mutable_field();
    case_mutable_source();
    case_callee_of_another_build();
    case_macro_of_another_build();
    case_own_range();
    case_own_comparison();
    case_address_compared_by_callee();
    case_element();
    case_getter_changes();
    case_getter();
    case_binding_in_mutable_lambda();
    case_binding();
    case_adopted_by_smart_pointer();
    case_only_a_number_is_read();
    case_written_as_unsigned();
    case_element_moved_in_braces();
}
