// Each signature matters where no call in a function shows it.
#include <concepts>
#include <cstdio>
#include <ranges>
#include <string>
#include <utility>
#include <vector>
struct Person {
    std::string name_ = std::string(40, 'n'), city_ = std::string(40, 'c');
    std::vector<std::string> pets_{std::string(40, 'p')};
    std::string name() const { return name_; }
    std::string city() const { return city_; }
    std::vector<std::string> pets() const { return pets_; }
    void greet(std::string text) { std::puts(text.c_str()); }
};
template <class T> struct Memo { decltype(std::declval<T>().name()) name; };
template <class T> concept Citizen = requires(T each) { { each.city() } -> std::same_as<std::string>; };
template <class T, void (T::*)(std::string)> struct Method;
template <class T> const char* kind(Method<T, &T::greet>*) { return "greeter"; }
template <class T> const char* kind(...) { return "other"; }
const char* describe(Citizen auto&) { return "citizen"; }
const char* describe(auto&) { return "stranger"; }

int measure(std::string text) { return int(text.size()); }
template <class T> int measure(T&&) { return -1; }
std::string motto(40, 'm');
int global = measure(motto);
struct Field { int size = measure(motto); };
int by_default(int size = measure(motto));
int main() {
    Person person;
    Memo<Person> memo{motto};
    std::printf("%d %d %d\n", global, Field().size, by_default());
    motto = "changed";
    std::printf("%s %s %s\n", memo.name.c_str(), person.name().c_str(), person.city().c_str());
    std::printf("%s %s\n", describe(person), kind<Person>(nullptr));
    person.greet(motto);
    auto first = person.pets() | std::views::take(1);
    person.pets_.clear();
    for (auto& pet : first) std::puts(pet.c_str());
}
int by_default(int size) { return size; }
