// Each expression makes a copy that is only read, but its source changes or ends, or it would pick another overload.
#include <any>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

using Words = std::vector<std::string>;
static void show(const std::string& text) { std::puts(text.c_str()); }
static std::string text() { return "a text that is too long for the string itself"; }
static std::string global = text();
static void clear_and_show(const std::string& given) { global = "", show(given); }
static void which(const std::string&) { show("const"); }
static void which(std::string&) { show("mutable"); }
static std::any held() { return Words{text()}; }

struct Base {
    virtual std::string name() const { return "base"; }
    std::string data;
};
struct Derived : Base {
    std::string name() const override { return "derived"; }
};
static void sliced(const Base& base) { show(Base(base).name()); }

static void replaced(std::any& any, std::any& same) {
    const auto words = std::any_cast<Words>(any);
    same = 1;
    show(words[0]);
}

static void loops(Words& words, Words& out) {
    for (const auto& word : Words(words)) words.push_back(word);
    for (auto& word : Words(words)) word += "!";
    for (auto& word : Words(words)) out.push_back(word);
    for (const auto& word : std::any_cast<Words>(held())) show(word);
}

static void own_source() {
    Words words{text()}, out;
    for (auto& word : Words(words)) out.push_back(word);
    show(words[0]), show(out[0]);
}

static void later(std::string* maybe) {
    const std::string& kept = maybe ? *maybe : std::string();
    const std::string ranged(global.begin(), global.end());
    const auto& bound = std::string(global);
    const auto& from_temporary = std::any_cast<Words>(held());
    std::string first = global, second = global;
    const std::string third = text(), fourth = global;
    *maybe = "changed";
    show(kept), show(ranged), show(bound), show(from_temporary[0]), show(first), show(third), show(fourth);
    std::string read = global, moved = global;
    Words out;
    out.push_back(std::move(moved));
    show(read), show(second), show(out[0]), show(global);
}

template <class Range> void doubled(Range& range) {
    for (auto each : range) {
        if constexpr (sizeof(each) == sizeof(int)) range[0] = 7, std::printf("%d\n", each);
        else show(each);
    }
}

template <class Range> void counted(const Range& range) {
    for (auto each : range) {
        if constexpr (sizeof(each) == sizeof(int)) std::printf("%d\n", ++each);
        else show(each);
    }
}

int main() {
    which(std::string(global));
    clear_and_show(std::string(global));
    std::any any = held();
    Words words{text()}, out;
    std::vector<int> numbers{1};
    global = text();
    sliced(Derived()), replaced(any, any), loops(words, out), own_source(), later(&global);
    doubled(words), doubled(numbers), counted(words), counted(numbers);
}
