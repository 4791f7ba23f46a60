// Each assignment looks like an update in place, and would give another result as one.
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

static void show(const std::string& text) { std::puts(text.c_str()); }
static std::string text() { return "a text that is too long for the string itself"; }
static int calls;
static int next() { return calls++ % 2; }
static std::string fail() { throw 1; }

static void past_the_end(std::string& s) {
    try {
        s = s.substr(100);
    } catch (const std::exception& error) {
        show(error.what());
    }
    s = s.substr(0, 100);
}

static void two_places(std::vector<std::string>& rows) { rows[next()] = rows[next()] + "x"; }
static void half_done(std::string& s) { s = s + text() + fail(); }
static void reads_itself(std::string& s, const std::string& same) { s = s + "," + same + same; }
static void two_letters(std::string& s) { s = s + 'a' + 'b'; }
static void takes(std::string& s, std::string& other) { s = "" + s, s = std::move(other) + s; }

static void caught_here() {
    std::string s = text();
    try {
        s = s + "," + fail();
    } catch (int) {
        show(s);
    }
    std::string twice = text();
    twice = twice + "," + twice;
    show(twice);
    std::string pointed = text();
    const char* start = pointed.c_str();
    pointed = pointed + text() + start;
    show(pointed);
}

struct Digits {
    std::string all;
    Digits operator+(const Digits& other) const { return {all + other.all}; }
    Digits& operator+=(const Digits&) { return *this; }
};

template <class T> void twice(T& value) { value = value + value; }

static std::string fold_that_looks_back(const std::vector<std::string>& words) {
    const std::string* last = nullptr;
    return std::accumulate(words.begin(), words.end(), text(), [&](const std::string& done, const std::string& word) {
        if (last) show(*last);
        last = &done;
        return done + word;
    });
}

int main() {
    std::string s = text(), other = text();
    std::vector<std::string> rows{"a", "b"};
    past_the_end(s), two_places(rows), caught_here(), reads_itself(s, s), two_letters(s), takes(s, other);
    try {
        half_done(s);
    } catch (int) {
    }
    Digits digits{"1"};
    twice(digits), twice(s);
    show(s), show(other), show(rows[0]), show(rows[1]), show(digits.all), show(fold_that_looks_back(rows));
}
