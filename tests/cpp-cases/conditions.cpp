// A use follows each copy, but perhaps only on a path that the conditions rule out.
#include <cmath>
#include <cstddef>
#include <iostream>
#include <stdexcept>
#include <string>

using std::string;
static string text() { return string(40, 'x'); }
static void show(const string& s) { std::cout << '[' << s << "]\n"; }
static void sink(string s) { show(s += '.'); }
static int tosses;
static bool coin() { return ++tosses % 2; }

static void opposite_tests(string s, bool keep) {
    if (keep) sink(s);  // expect: move s
    if (!keep) show(s);
}
static void same_test(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
    if (keep) show(s);
}
static void early_return(string s, int n) {
    if (n > 3) sink(s);  // expect: move s
    if (n >= 2) return;
    show(s);
}
static void ranges_meet(string s, int n) {
    if (n > 3) sink(s);  // expect: keep s used-again
    if (n < 5) show(s);
}
static void flag_of_conditions(string s, std::size_t n, bool b) {
    const bool both = n != 0 && b && coin();
    if (both) sink(s);  // expect: move s
    if (n == 0) show(s);
}
static void flag_is_set(string s) {
    bool is_sent = false;
    if (coin()) {
        sink(s);  // expect: move s
        is_sent = true;
    }
    if (!is_sent) show(s);
}
static void null_pointer(string s, const char* name) {
    if (name) sink(s);  // expect: move s
    if (name == nullptr) show(s);
}
static void same_bit(string s, unsigned flags) {
    if (flags & 4) sink(s);  // expect: move s
    if (!(flags & 4)) show(s);
}
static void other_bit(string s, unsigned flags) {
    if (flags & 4) sink(s);  // expect: keep s used-again
    if (!(flags & 2)) show(s);
}

enum class Mode { Store, Print };
static void enumerators(string s, Mode mode) {
    switch (mode) {
        case Mode::Store:
            sink(s);  // expect: move s
            break;
        default:
            break;
    }
    if (mode == Mode::Print) show(s);
}
static void falls_through(string s, int k) {
    switch (k) {
        case 1:
        case 2:
            sink(s);  // expect: keep s used-again
    }
    if (k == 1) show(s);
}

// The variable changes between the tests.
static void assigned(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
    keep = !keep;
    if (!keep) show(s);
}
static void assigned_in_an_operand(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
    std::cout << (keep = false);
    if (!keep) show(s);
}
static void clear(bool& flag) { flag = false; }
static void by_reference(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
    clear(keep);
    if (!keep) show(s);
}
static void by_const_reference(string s, bool keep) {
    const bool& same = keep;
    if (keep) sink(s);  // expect: keep s used-again
    const_cast<bool&>(same) = false;
    if (!keep) show(s);
}
static void by_cast(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
    static_cast<bool&>(keep) = false;
    if (!keep) show(s);
}
struct Switch {
    bool& flag;
};
static void by_aggregate(string s, bool keep) {
    Switch it{keep};
    if (keep) sink(s);  // expect: keep s used-again
    it.flag = false;
    if (!keep) show(s);
}
static void by_conditional(string s, bool keep, bool other) {
    if (keep) sink(s);  // expect: keep s used-again
    (other ? other : keep) = false;
    if (!keep) show(s);
}
static void by_lambda(string s, bool keep) {
    auto drop = [&] { keep = false; };
    if (keep) sink(s);  // expect: keep s used-again
    drop();
    if (!keep) show(s);
}
static void by_init_capture(string s, bool keep) {
    auto drop = [&flag = keep] { flag = false; };
    if (keep) sink(s);  // expect: keep s used-again
    drop();
    if (!keep) show(s);
}
#define DROP() keep = false
static void by_macro(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
    DROP();
    if (!keep) show(s);
}
static void by_init_statement(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
    switch (keep = false; 0) {}
    if (!keep) show(s);
}
static void parameter_by_reference(string s, const bool& keep, bool& same) {
    if (keep) sink(s);  // expect: keep s used-again
    same = false;
    if (!keep) show(s);
}
static void static_variable(string s, int depth) {
    static bool keep;
    keep = depth == 0;
    if (keep) sink(s);  // expect: keep s used-again
    if (depth == 0) static_variable(text(), 1);
    if (!keep) show(s);
}
static void volatile_variable(string s) {
    volatile bool keep = coin();
    if (keep) sink(s);  // expect: keep s used-again
    if (!keep) show(s);
}

// C++'s numbers aren't those of mathematics.
static void wraps_around(string s, unsigned n) {
    if (n > 5) sink(s);  // expect: keep s used-again
    if (n + 1 < 3) show(s);
}
static void does_not_wrap(string s, unsigned n) {
    if (n > 5 && n < 100) sink(s);  // expect: move s
    if (n + 1 < 3) show(s);
}
static void becomes_unsigned(string s, int n) {
    if (n < 0) sink(s);  // expect: keep s used-again
    if (n > 5u) show(s);
}
static void narrows(string s, int n) {
    unsigned char low = n;
    if (n > 255) sink(s);  // expect: keep s used-again
    if (low == 0) show(s);
}
static void steps_past_the_end(string s, unsigned char n) {
    if (n == 255) sink(s);  // expect: keep s used-again
    ++n;
    if (n == 0) show(s);
}
static void not_a_number(string s, double x) {
    if (!(x > 0)) sink(s);  // expect: keep s used-again
    if (!(x <= 0)) show(s);
}

// Loops, jumps and exceptions.
static void last_round(string s, int n) {
    for (int i = 0; i < n; ++i) {
        if (i + 1 == n) sink(s);  // expect: move s
        else show(s);
    }
}
static void first_round(string s, int n) {
    for (int i = 0; i < n; ++i)
        if (i == 0) sink(s);  // expect: move s
}
static void later_round(string s, int n) {
    for (int i = 0; i < n; ++i) {
        if (i == 0) sink(s);  // expect: keep s used-again
        if (i == 7) show(s);
    }
}
static void counter_restarts(string s, int n) {
    for (int round = 0; round < 2; ++round)
        for (int i = 0; i < n; ++i)
            if (i == 0) sink(s);  // expect: keep s used-again
}
static void new_flag_each_round(string s) {
    for (int i = 0; i < 4; ++i) {
        const bool keep = coin();
        if (keep) sink(s);  // expect: keep s used-again
        if (!keep) show(s);
    }
}
static void new_value_each_round(int n) {
    for (int i = 0; i < n; ++i) {
        string s = text();
        auto keep = coin();
        if (keep) sink(s);  // expect: move s
        if (!keep) show(s);
    }
}
static void jumps_back(string s, bool keep) {
again:
    if (!keep) return show(s);
    sink(s);  // expect: keep s used-again
    keep = false;
    goto again;
}
static void jumps_into_a_loop(string s, int n) {
    int step = 0;
    if (n == 1) {
        sink(s);  // expect: keep s used-again
        if (tosses >= 0) goto inside;
    }
    while (step < 3) {
        if (step == 2 && n == 1) show(s);
    inside:
        ++step;
    }
}
static void fail() { throw std::runtime_error("no"); }
static void throws_before_the_flag(string s) {
    bool is_sent = false;
    try {
        sink(s);  // expect: keep s used-again
        fail();
        is_sent = true;
    } catch (const std::exception&) {
    }
    if (!is_sent) show(s);
}
static void two(int, string s) { show(s); }
static void throws_in_another_operand(string s, bool is_bad) {
    try {
        two(is_bad ? throw 1 : 0, s);  // expect: keep s used-again
    } catch (int) {
        if (is_bad) show(s);
    }
}

// Another build, or another instantiation, may decide otherwise.
#ifndef LIMIT
#define LIMIT 3
#endif
static void macro_constant(string s, int n) {
    if (n > LIMIT) sink(s);  // expect: keep s used-again
    if (n < 2) show(s);
}
constexpr int limit = LIMIT;
static void named_constant(string s, int n) {
    if (n > limit) sink(s);  // expect: keep s used-again
    if (n < 2) show(s);
}
static void size_of_a_type(string s, std::size_t n) {
    if (n >= sizeof(long)) sink(s);  // expect: keep s used-again
    if (n == 4) show(s);
}
template <int Limit>
static void template_argument(string s, int n) {
    if (n > Limit) sink(s);  // expect: keep s used-again
    if (n < 2) show(s);
}
enum Level { Low = 3, High = LIMIT + 1 };
static void enumerator_from_a_macro(string s, Level level) {
    if (level == High) sink(s);  // expect: keep s used-again
    if (level == Low) show(s);
}
static void same_enumerator(string s, Level level) {
    if (level == High) sink(s);  // expect: move s
    if (level != High) show(s);
}
#ifdef SINGLE_SPEED
enum class Speed { Slow, Fast = Slow };
using Count = unsigned char;
#else
enum class Speed { Slow, Fast };
using Count = int;
#endif
static void enumeration_under_if(string s, Speed speed) {
    if (speed == Speed::Fast) sink(s);  // expect: keep s used-again
    if (speed == Speed::Slow) show(s);
}
static void type_under_if(string s, int n) {
    Count count = n;
    if (n > 255) sink(s);  // expect: keep s used-again
    if (count == 0) show(s);
}
static void written_under_if(string s, bool keep) {
    if (keep) sink(s);  // expect: keep s used-again
#ifdef SHOW_ALL
    keep = false;
#endif
    if (!keep) show(s);
}
static void switch_for_the_programmer(string s) {
    const bool is_verbose = false;
    sink(s);  // expect: keep s used-again
    if (is_verbose) show(s);
}

int main() {
    for (bool flag : {false, true}) {
        for (auto each : {opposite_tests, same_test, assigned, assigned_in_an_operand, by_reference, by_const_reference,
                          by_cast, by_aggregate, by_lambda, by_init_capture, by_macro, by_init_statement, jumps_back,
                          throws_in_another_operand, written_under_if})
            each(text(), flag);
        flag_of_conditions(text(), flag, true);
        by_conditional(text(), flag, false);
        parameter_by_reference(text(), flag, flag);
    }
    for (int n : {-1, 0, 1, 2, 4, 8, 256}) {
        for (auto each : {early_return, ranges_meet, falls_through, static_variable, becomes_unsigned, narrows,
                          last_round, first_round, later_round, counter_restarts, jumps_into_a_loop, macro_constant,
                          named_constant, template_argument<3>, type_under_if})
            each(text(), n);
        for (auto each : {same_bit, other_bit, wraps_around, does_not_wrap}) each(text(), n);
        for (auto each : {flag_is_set, volatile_variable, new_flag_each_round, throws_before_the_flag,
                          switch_for_the_programmer})
            each(text());
        steps_past_the_end(text(), n);
        size_of_a_type(text(), n);
        new_value_each_round(n % 5);
        null_pointer(text(), n ? "name" : nullptr);
        enumerators(text(), n ? Mode::Store : Mode::Print);
    }
    not_a_number(text(), std::nan(""));
    enumerator_from_a_macro(text(), High);
    same_enumerator(text(), High);
    enumeration_under_if(text(), Speed::Fast);
}
