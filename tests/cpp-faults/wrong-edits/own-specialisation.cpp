// The program specialises a library's template: wholly, partly, or a single method.
#include <cstdio>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>
static void save(std::string text) { text += '.'; }
struct Key { int id; };
template <> struct std::hash<Key> {
    const std::string* salt;
    size_t operator()(Key key) const { return salt->size() + key.id; }
};
static void hashed() {
    std::string salt = "pepper";
    std::hash<Key> hash{&salt};
    save(salt);  // expect: keep salt used-again
    std::printf("%zu\n", hash(Key{1}));
}
template <class T> struct Box { T id; };
template <class T> struct std::less<Box<T>> {
    const std::string* order;
    bool operator()(Box<T> one, Box<T> other) const { return order->find(one.id) < order->find(other.id); }
};
static void ordered() {
    std::string order = "ba";
    std::set<Box<char>> all(std::less<Box<char>>{&order});
    save(order);  // expect: keep order used-again
    all.insert({'a'}), all.insert({'b'});
    std::printf("%zu\n", all.size());
}
struct Span { const char* label; };
template <> struct std::default_delete<Span> {
    void operator()(Span* span) const { std::puts(span->label), delete span; }
};
static void deleted() {
    std::string step = "load";
    std::unique_ptr<Span> span(new Span{step.c_str()});
    save(step);  // expect: keep step used-again
}
struct Timer { const char* label; };
template <> void std::default_delete<Timer>::operator()(Timer* timer) const
#ifdef _LIBCPP_VERSION
    noexcept
#endif
{
    std::puts(timer->label), delete timer;
}
static void deleted_by_method() {
    std::string step = "store";
    std::unique_ptr<Timer> timer(new Timer{step.c_str()});
    save(step);  // expect: keep step escapes
}
// An explicit instantiation is still the library's.
template class std::vector<std::string>;
static void instantiated(std::vector<std::string>& all) {
    std::string last = "last";
    all.push_back(last);  // expect: move last
}
int main() {
    std::vector<std::string> all;
    hashed(), ordered(), deleted(), deleted_by_method(), instantiated(all);
}
