// Model-labelled. `alias NAME` must become `const&` under --refs, and `copy NAME` must not.
#include <functional>
#include <iostream>
#include <map>
#include <mutex>
#include <string>
#include <vector>

using std::string;
static string text() { return string(40, 'x'); }
static void show(const string& s) { std::cout << s << '\n'; }
static string global = text();
static void edit_global() { global[0]++; }

struct Item { string name; int count; };
struct Shop {
    std::vector<Item> items{{text(), 1}, {text(), 2}};
    string title = text();
    void list(std::vector<string>& out) const {
        for (auto item : items) std::cout << item.name << item.count;  // expect: alias item
        for (Item item : items) { item.count++; show(item.name); }  // expect: copy item
        string heading = title;  // expect: alias heading
        show(heading);
    }
    void rename() { title[0]++; }
    void remember() {
        string old = title;  // expect: copy old
        rename();
        show(old);
        for (auto item : items) {  // expect: copy item
            items[0].name[0]++;
            show(item.name);
        }
    }
    std::size_t measure(string prefix) const;
};
std::size_t Shop::measure(string prefix) const { return prefix.size() + title.size(); }  // expect: alias prefix

struct Base { virtual void take(string s) { show(s); } };  // expect: copy s
static void print(string s, int);
static void print(string s, int) { show(s); }  // expect: alias s
static void pointed_to(string s) { show(s); }  // expect: copy s
static void then_edits(string s) { edit_global(); show(s); }  // expect: copy s
static void edits_last(string s) { show(s); edit_global(); }  // expect: alias s
static void through(string s, string& other) { other[0]++; show(s); }  // expect: copy s
static void calls_back(string s, const std::function<void()>& f) { f(); show(s); }  // expect: copy s
static string gives_back(string s) { return s; }  // expect: copy s

static void locals() {
    string a = text();
    string b = a;  // expect: alias b
    show(b);
    a[0]++;
    const string c = a;  // expect: copy c
    a[0]++;
    show(c);
    auto d = a;
    auto e = d;  // expect: copy e
    string& same = a;
    same += "!";
    show(e);
    string f = a;  // expect: copy f
    auto edit = [&] { a[0]++; };
    edit();
    show(f);
    string g = a;  // expect: copy g
    std::cout << (&g == &a);
    string h = a;  // expect: copy h
    h[0] = 'h';
    show(h);
    string i = a;  // expect: copy i
    const char* raw = i.c_str();
    a[1]++;
    show(raw);
    string j = a, k = a;  // expect: copy j
    k += j;
    show(k + a);
}

static void tables() {
    std::map<int, string> names{{1, text()}};
    for (auto entry : names) show(entry.second);  // expect: alias entry
    std::vector<string> all{text(), text()};
    for (auto each : all) {  // expect: copy each
        all.back()[0]++;
        show(each);
    }
    string last = global;  // expect: copy last
    { struct Later { ~Later() { edit_global(); } } later; }
    show(last);
}

static void outlives_a_move(string source) {  // expect: copy source
    string kept = source;  // expect: copy kept
    string taken = source;
    taken += '!';
    show(kept);
    show(taken);
}

int main() {
    outlives_a_move(text());
    Shop shop;
    std::vector<string> out;
    shop.list(out);
    shop.remember();
    std::cout << shop.measure(global);
    print(global, 1);
    void (*pointer)(string) = pointed_to;
    pointer(global);
    then_edits(global);
    edits_last(global);
    through(global, global);
    calls_back(global, edit_global);
    show(gives_back(global));
    locals();
    tables();
}
