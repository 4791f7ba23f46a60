// What callers and callees do with an argument, beyond keeping its address.
#include <cstdarg>
#include <cstdio>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

using std::string;
using Numbers = std::vector<int>;

static string text() { return string(40, 'x'); }
static void show(const string& s) { std::cout << s << '\n'; }
static void sink(string s) { show(s += '.'); }
static void sink_all(Numbers all) { all.assign(all.size(), 0); }

static void pointed_into_by_caller(Numbers all, const int* first) {
    sink_all(all);  // expect: keep all caller-uses
    std::cout << *first;
}

static void given_for_good(Numbers all, const int* other) {
    sink_all(all);  // expect: move all
    std::cout << *other;
}

static void callers() {
    Numbers one{1}, two{2}, three{3};
    const int* first = one.data();
    pointed_into_by_caller(std::move(one), first);
    given_for_good(std::move(two), three.data());
}

struct Cursor {
    Numbers all{4};
    const int* at = all.data();
    void drain() {
        Numbers taken = std::move(all);
        sink_all(taken);  // expect: keep taken escapes
        std::cout << *at;
    }
};

static void pointer_into_target() {
    Numbers target{1}, source{2};
    const int* first = target.data();
    target = source;  // expect: keep source target-in-use
    std::cout << *first;
}

static void pointer_into_target_passed_on() {
    Numbers target{1}, source{2};
    const int* first = target.data();
    target = source;  // expect: keep source target-in-use
    const int* same = first;
    std::cout << *same;
}

static void pointer_into_target_in_the_next_round() {
    Numbers target{1};
    const int* first = target.data();
    for (int round = 0; round < 2; ++round) {
        std::cout << *first;
        Numbers source{round};
        target = source;  // expect: keep source target-in-use
    }
}

static void pointer_into_target_from_the_round_before() {
    Numbers target{1};
    const int* first = nullptr;
    for (int round = 0; round < 2; ++round) {
        Numbers source{round};
        target = source;  // expect: keep source target-in-use
        if (first) std::cout << *first;
        first = target.data();
    }
}

static void pointer_into_target_taken_in_each_round() {
    Numbers target{1};
    for (int round = 0; round < 2; ++round) {
        const int* first = target.data();
        std::cout << *first;
        for (int each : target) std::cout << each;
        Numbers source{round};
        target = source;  // expect: move source
    }
}

static void caught_by_the_inner_handler() {
    string s = text();
    try {
        try {
            sink(s);  // expect: move s
        } catch (...) {
        }
    } catch (...) {
        show(s);
    }
}

struct Two {
    const string** from;
    const string** to;
};
static void pass_on(Two both) { *both.to = *both.from; }

static void from_one_pointee_to_another() {
    string s = text();
    const string *from = &s, *to = nullptr;
    pass_on({&from, &to});
    sink(s);  // expect: keep s used-again
    show(*to);
}

static void two_copies_in_one_call() {
    string key = text(), value = text();
    std::map<string, string> all;
    all.insert(std::make_pair(key,      // expect: move key
                              value));  // expect: move value
    show(all.begin()->second);
}

static const char* last;
static string logged() {
    string s = text();
    last = s.c_str();
    return s;
}

static void returned_text() {
    string s;
    s = logged();
    sink(s);  // expect: keep s escapes
}

struct Task {
    virtual void operator()(const string&) {}
};
struct Recorder : Task {
    const string* seen = nullptr;
    void operator()(const string& s) override { seen = &s; }
};

static void virtual_operator() {
    string s = text();
    Recorder recorder;
    Task& task = recorder;
    task(s);
    sink(s);  // expect: keep s used-again
    show(*recorder.seen);
}

static void print(const char* format, ...) {
    va_list rest;
    va_start(rest, format);
    std::vprintf(format, rest);
    va_end(rest);
}

static const char* first_of(int count, ...) {
    va_list rest, twin;
    va_start(rest, count);
    va_copy(twin, rest);
    const char* first = va_arg(twin, const char*);
    va_end(twin);
    va_end(rest);
    return first;
}

static void variadic() {
    string s = text(), t = text();
    print("%s\n", s.c_str());
    sink(s);  // expect: move s
    const char* first = first_of(1, t.c_str());
    sink(t);  // expect: keep t used-again
    show(first);
}

int main() {
    virtual_operator();
    variadic();
    callers();
    Cursor().drain();
    pointer_into_target();
    pointer_into_target_passed_on();
    pointer_into_target_in_the_next_round();
    pointer_into_target_from_the_round_before();
    pointer_into_target_taken_in_each_round();
    caught_by_the_inner_handler();
    from_one_pointee_to_another();
    two_copies_in_one_call();
    returned_text();
}
