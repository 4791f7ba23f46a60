// A part that no name spells looks dead, but a thread, another build, a destructor or a caller's reference needs it.
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

using Text = std::string;
using Texts = std::vector<Text>;
static Texts texts() { return {Text(40, 'a'), Text(40, 'b')}; }
static void show(const Text& s) { std::printf("[%s]\n", s.c_str()); }
static void sink(Text s) { show(s += '.'); }

struct Loud {
    Texts lines = texts();
    ~Loud() { show(lines[0]); }
    Text& first() { return lines[0]; }
};

static void behind_an_accessor() {
    Loud loud;
    sink(loud.first());
}

static void behind_an_aliasing_share() {
    auto whole = std::make_shared<Loud>();
    std::shared_ptr<Texts> part(whole, &whole->lines);
    whole.reset();
    sink((*part)[0]);
}

static void read_by_a_deleter() {
    std::shared_ptr<Texts> all(new Texts(texts()), [](Texts* all) { show(all->front()); delete all; });
    for (auto it = all->begin(); it != all->end(); ++it) sink(*it);
}

static void second_share() {
    auto one = std::make_shared<Texts>(texts());
    const std::weak_ptr<Texts> watcher = one;
    for (auto it = one->begin(); it != one->end(); ++it) sink(*it);
    show(watcher.lock()->front());
}

static void given_a_share(std::shared_ptr<Texts> all) {
    for (Text& each : *all) sink(each);
}

static void stored_for_the_caller(std::shared_ptr<Texts>&& into) {
    auto all = std::make_shared<Texts>(texts());
    into = all;
    sink(all->at(0));
}

static void seen_by_a_callback() {
    Texts v = texts();
    const std::function<void()> later = [&v] { show(v[0]); };
    for (std::size_t i = 0; i < v.size(); ++i) sink(v[i]), later();
}

static void seen_by_a_handler() {
    std::map<int, Text> m{{1, Text(40, 'm')}};
    try {
        sink(m.begin()->second);
        sink(m.at(2));
    } catch (const std::exception&) {
        show(m[1]);
    }
}

static void stepped_back_unseen() {
    Texts v = texts();
    int steps = 1;
    for (int i = 0; i < 2; ++i) {
        sink(v[i]);
        switch (i -= std::exchange(steps, 0); i) default:;
    }
}

static void shared_with_a_thread() {
    Texts v = texts();
    std::thread t([](Texts own, const Texts* lent) { show(own[0]), show(lent->front()); }, v, &v);
    t.join();
}

struct Base {
    Text own;
    virtual Text& name() { return own; }
    virtual ~Base() = default;
    Base() = default;
    Base(const Base&) = default;
    Base& operator=(const Base&) = default;
};
struct Derived : Base {
    Text more = Text(40, 'd');
    Text& name() override { return more; }
};
static Text reset(Base* base) {
    Text name = base->name();
    *base = Base();
    return name;
}

static Text next_in_an_array(Texts* rows) {
    Text first = rows[1][0];
    rows->clear();
    return first;
}

int main() {
    behind_an_accessor(), behind_an_aliasing_share(), read_by_a_deleter(), second_share();
    auto all = std::make_shared<Texts>(texts());
    given_a_share(all), show(all->front());
    stored_for_the_caller(std::move(all)), show(all->front());
    seen_by_a_callback(), seen_by_a_handler(), stepped_back_unseen(), shared_with_a_thread();
    Derived derived;
    show(reset(&derived)), show(derived.more);
    Texts rows[] = {texts(), texts()};
    show(next_in_an_array(rows)), show(rows[1][0]);
}
