// An algorithm is given a function object of the library's, whose body is no callback.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>
template <class T> static void save(T value) { T kept = std::move(value); }
struct Person { std::string name; };
struct Same : std::identity {};
static void deleted() {
    std::vector<std::string*> owned{new std::string(40, 'a')};
    std::string first = *owned.front();  // expect: copy first
    std::for_each(owned.begin(), owned.end(), std::default_delete<std::string>());
    std::puts(first.c_str());
}
static void deleted_by_reference() {
    std::vector<std::string*> owned{new std::string(40, 'a')};
    std::default_delete<std::string> destroy;
    std::string first = *owned.front();  // expect: copy first
    std::for_each(owned.begin(), owned.end(), std::ref(destroy));
    std::puts(first.c_str());
}
static void data() {
    std::vector<std::string> words{"ls"};
    char* argv[1];
    std::ranges::transform(words, argv, std::ranges::data);
    save(words);  // expect: keep words used-again
    std::puts(argv[0]);
}
static void identity() {
    std::string name(40, 'b');
    std::vector<std::string_view> in{name}, out(1);
    std::transform(in.begin(), in.end(), out.begin(), std::identity{});
    save(name);  // expect: keep name used-again
    std::printf("%c\n", out[0][0]);
}
static void inherited() {
    std::string name(40, 'c');
    std::vector<std::string_view> in{name}, out(1);
    std::transform(in.begin(), in.end(), out.begin(), Same{});
    save(name);  // expect: keep name used-again
    std::printf("%c\n", out[0][0]);
}
static void field() {
    std::vector<Person> people{{"Ann"}};
    std::vector<std::string_view> names;
    std::transform(people.begin(), people.end(), std::back_inserter(names), std::mem_fn(&Person::name));
    save(people);  // expect: keep people used-again
    std::printf("%c\n", names[0][0]);
}
static void applied_field() {
    std::tuple<Person> row{{std::string(40, 'd')}};
    std::string_view name = std::apply(&Person::name, row);
    save(row);  // expect: keep row used-again
    std::printf("%c\n", name[0]);
}
static void compared() {
    std::vector<std::string> words{"a", "b"};
    std::sort(words.begin(), words.end(), std::greater<>());
    save(words);  // expect: move words
}
int main() { deleted(), deleted_by_reference(), data(), identity(), inherited(), field(), applied_field(), compared(); }
