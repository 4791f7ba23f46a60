// Moves through a reference to an element, and through a method of an rvalue.
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

using Strings = std::vector<std::string>;

static void show(const std::string& s) { std::cout << '[' << s << "]\n"; }
static void sink(std::string s) { show(s); }

struct Rec {
    std::string a, b;
    int kind = 0;
    bool is_gone = false;
};

static void take_a(Rec&& r) { sink(std::move(r.a)); }

void loop_variable(Strings& in, Strings& out) {
    for (auto& s : in) {
        out.push_back(std::move(s));  // expect: clean
        show(s);                      // expect: use-after-move s
    }
}

void inner_loop(Strings in, std::vector<Strings>& outs) {
    for (auto& s : in)
        for (auto& out : outs) out.push_back(std::move(s));  // expect: use-after-move s
}

void fields(std::vector<Rec> in) {
    for (auto& r : in) {
        sink(std::move(r.a));
        sink(std::move(r.b));  // expect: clean
        show(r.a);             // expect: use-after-move r
    }
    for (auto& r : in) {
        take_a(std::move(r));
        show(r.b);  // expect: clean
        show(r.a);  // expect: use-after-move r
    }
}

void second_reference(Strings in) {
    auto& first = in.front();
    const auto& same = first;
    std::string taken = std::move(first);
    show(same);  // expect: use-after-move same
}

void bindings(std::map<int, std::string>& in, std::tuple<std::string, std::string> two) {
    for (auto& [key, value] : in) {
        sink(std::move(value));
        show(value);  // expect: use-after-move value
    }
    auto [left, right] = std::move(two);
    sink(std::move(left));
    show(right);  // expect: clean
    show(left);   // expect: use-after-move left
}

void pointers(std::vector<std::unique_ptr<Rec>>& in, std::vector<std::unique_ptr<Rec>>& out) {
    for (auto& p : in) {
        out.push_back(std::move(p));
        show(p->a);  // expect: use-after-move p
    }
    for (auto& p : in) {
        out.push_back(std::move(p));
        if (p) show(p->a);  // expect: clean
    }
}

void refills(Strings in) {
    auto& s = in[0];
    sink(std::move(s));
    s = "by name";
    sink(std::move(s));  // expect: clean
    in[0] = "by index";
    sink(std::move(s));  // expect: clean
    *in.begin() = "by iterator";
    sink(std::move(s));  // expect: clean
    std::fill(in.begin(), in.end(), "by algorithm");
    sink(std::move(s));  // expect: clean
    [&] { s = "by lambda"; }();
    sink(std::move(s));  // expect: clean
    std::swap(in[0], in[1]);
    sink(std::move(s));  // expect: clean
    s.clear();
    sink(std::move(s));  // expect: clean
    in.at(0).assign("by method");
    sink(std::move(s));  // expect: clean
    std::getline(std::cin, in.front());
    sink(std::move(s));  // expect: clean
}

void exclusive_paths(std::vector<Rec>& in) {
    for (auto& r : in) {
        if (r.kind == 1) sink(std::move(r.a));
        if (r.kind == 2) show(r.a);  // expect: clean
    }
    for (auto& r : in) {
        if (r.kind == 1) {
            sink(std::move(r.a));
            r.is_gone = true;
        }
        if (!r.is_gone) show(r.a);  // expect: clean
    }
    for (auto& r : in) {
        if (r.kind == 1) {
            r.is_gone = true;
            sink(std::move(r.a));
        }
        if (!r.is_gone) show(r.a);  // expect: clean
    }
    for (std::size_t i = 0; i < in.size(); ++i) {
        auto& r = in[i];
        if (r.kind == 1) {
            sink(std::move(r.a));
            in[i].kind = 0;
        }
        if (r.kind == 1) show(r.a);  // expect: clean
    }
}

static Strings pool(1);
static void restock() { pool[0] = "again"; }

void global_element() {
    auto& s = pool[0];
    std::string taken = std::move(s);
    restock();
    show(s);  // expect: clean
}

struct Builder {
    std::string text, title;
    std::string build() && { return std::move(text); }
    std::string drain() && { return std::exchange(text, ""); }
};

void rvalue_method(Builder one, Builder two) {
    sink(std::move(one).build());
    show(one.title);  // expect: clean
    show(one.text);   // expect: use-after-move one
    sink(std::move(two).drain());
    show(two.text);  // expect: clean
}

int main() {}
