// A library's call changes a string that its operands' types don't show.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <ranges>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
static void reversed_ties() {
    std::string a = "a", b = "b";
    std::vector<std::tuple<std::string&>> tied{std::tie(a), std::tie(b)};
    std::string first = a;  // expect: copy first
    std::reverse(tied.begin(), tied.end());
    std::puts(first.c_str());
}
static void exchanged_tie() {
    std::string a = "a", b = "b";
    auto tied = std::tie(a);
    std::string first = a;  // expect: copy first
    std::exchange(tied, std::tie(b));
    std::puts(first.c_str());
}
static void optional_tie() {
    std::string a = "a", b = "b";
    std::optional<std::tuple<std::string&>> tied{std::tie(a)};
    std::string first = a;  // expect: copy first
    tied = std::tie(b);
    std::puts(first.c_str());
}
static void taken_words() {
    std::istringstream in("key value rest");
    auto words = std::views::istream<std::string>(in) | std::views::take(2);
    auto it = words.begin();
    std::string key = *it;  // expect: copy key
    ++it;
    std::puts(key.c_str());
}
static void found_word() {
    std::istringstream in("key value rest");
    auto words = std::views::istream<std::string>(in);
    auto it = words.begin();
    std::string key = *it;  // expect: copy key
    auto rest = std::ranges::next(std::move(it));
    std::puts(key.c_str());
}
static void filtered() {
    std::vector<std::string> words{"a", "b", "c"};
    std::string last;
    auto noted = words | std::views::filter([&](const std::string& word) { return last = word, true; });
    auto it = std::counted_iterator(noted.begin(), 2);
    std::string first = last;  // expect: copy first
    ++it;
    std::puts(first.c_str());
}
static void descend(std::filesystem::path& folder) {
    std::string from = folder.native();  // expect: copy from
    folder /= "src";
    std::puts(from.c_str());
}
static void rvalue_method() {
    std::optional<std::string> name = std::string(40, 'a');
    std::string before = *name;  // expect: copy before
    std::move(name).value_or("");
    std::puts(before.c_str());
}
static void rvalue_result() {
    std::vector<std::string> words{"a"}, taken(1);
    std::string first = words[0];  // expect: copy first
    std::transform(words.begin(), words.end(), taken.begin(), [](std::string& it) -> auto&& { return std::move(it); });
    std::puts(first.c_str());
}
static void rvalue_tie() {
    std::string a = "a";
    auto tied = std::forward_as_tuple(std::move(a));
    std::string first = a;  // expect: copy first
    std::tuple<std::string> taken(std::move(tied));
    std::puts(first.c_str());
}
int main() {
    std::filesystem::path folder = "project";
    reversed_ties(), exchanged_tie(), optional_tie(), taken_words(), found_word(), filtered(), descend(folder);
    rvalue_method(), rvalue_result(), rvalue_tie();
}
