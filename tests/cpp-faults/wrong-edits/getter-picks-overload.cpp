// A result that becomes a const reference is no longer an rvalue.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

struct Name {
    std::string text = "a name that is too long to be stored in place";
    void tell() const& { std::puts("method of an lvalue"); }
    void tell() && { std::puts("method of an rvalue"); }
};

struct Made {
    explicit Made(const Name&) { std::puts("made from an lvalue"); }
    explicit Made(Name&&) { std::puts("made from an rvalue"); }
};

class Owner {
    Name name_;

public:
    Name argument() const { return name_; }
    Name object() const { return name_; }
    Name cast() const { return name_; }
    Name emplaced() const { return name_; }
};

static void tell(const Name&) { std::puts("lvalue"); }
static void tell(Name&&) { std::puts("rvalue"); }

static void as_argument(const Owner& owner) { tell(owner.argument()); }
static void as_object(const Owner& owner) { owner.object().tell(); }
static void through_a_cast(const Owner& owner) { tell(std::move(owner.cast())); }
static void through_the_library(const Owner& owner) { std::vector<Made>().emplace_back(owner.emplaced()); }

int main() {
    const Owner owner;
    as_argument(owner);
    as_object(owner);
    through_a_cast(owner);
    through_the_library(owner);
}
