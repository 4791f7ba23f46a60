// An accessor for rvalues gives another field, or the destructor of a derived class reads what a share of its base owns.
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

using Text = std::string;
static void show(const Text& s) { std::printf("[%s]\n", s.c_str()); }
static void sink(Text s) { show(s += '.'); }

struct Result {
    const Text& error() const& { return error_; }
    Text&& error() && { return std::move(error_); }
    Text error_ = Text(40, 'a');
};
struct Overloads : Result {
    using Result::error;
    Text&& error() && { return std::move(other); }
    Text other = Text(40, 'b');
};
struct Hides : Result {
    const Text& cause() const& { return error_; }
    Text&& cause() && { return std::move(Result::error_); }
    Text error_ = Text(40, 'c');
};
template <class T>
struct Either {
    const T& get() const& { return left; }
    T&& get() && { return std::move(left); }
    T left = T(40, 'e'), right = T(40, 'f');
};
template <>
Text&& Either<Text>::get() && { return std::move(right); }

static void accessors() {
    Overloads one;
    sink(one.error());
    Hides two;
    sink(two.cause());
    Either<Text> three;
    sink(three.get());
}

struct Loud : std::vector<Text> {
    Loud() : vector(1, Text(40, 'd')) {}
    ~Loud() { show(front()); }
};

static void adopted_in_place() {
    std::vector<std::shared_ptr<std::vector<Text>>> all;
    all.emplace_back(new Loud);
    sink(all[0]->at(0));
}

int main() { accessors(), adopted_in_place(); }
