// The compiler refuses a reference from `inner`, so `outer`, which hands that result on, can't return one either.
#include <cstdio>
#include <string>

#pragma clang diagnostic ignored "-Wreturn-stack-address"
struct Owner {
    std::string name = std::string(40, 'a');
    std::string inner() const { return name; }
    std::string outer() const { return inner(); }
};
static int which(const std::string&) { return 1; }
static int which(std::string&&) { return 2; }
static int choose(const Owner& owner) { return which(owner.inner()); }
static void show(const Owner& owner) { std::puts(owner.outer().c_str()); }

int main() {
    const Owner owner;
    std::printf("%d\n", choose(owner));
    show(owner);
}
