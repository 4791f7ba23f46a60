// A parameter ends with its call, so it stands in for a share only if nothing at all follows.
#include <cstdio>
#include <memory>
#include <utility>
template <int> struct Quiet { int number = 1; };
struct Loud { int number; ~Loud() { std::printf("end of %d\n", number); } };
struct Pooled { static void operator delete(void* at) { std::puts("freed"); ::operator delete(at); } };
struct Two { std::shared_ptr<Loud> first, second; };
template <class T> static void sink(std::shared_ptr<T>) {}
static void other() { std::puts("other"); }
static int plain_read() {
    auto share = std::make_shared<Quiet<0>>();
    auto* plain = share.get();
    sink(share);  // expect: keep share earlier-release
    return plain->number;
}
static void library_call() {
    auto share = std::make_shared<Loud>(1);
    sink(share);  // expect: keep share earlier-release
    std::puts("after");
}
static void next_condition(int rounds) {
    std::shared_ptr<Loud> share;
    while (std::puts("round") && rounds-- > 0) {
        share = std::make_shared<Loud>(2);
        sink(share);  // expect: keep share earlier-release
    }
}
static void first_parameter(std::shared_ptr<Loud> one, std::shared_ptr<Loud>) {
    sink(one);  // expect: keep one earlier-release
}
static void one_field(Two two) {
    sink(two.first);  // expect: keep two.first earlier-release
}
static int free_function() {
    auto share = std::shared_ptr<Quiet<1>>(new Quiet<1>);
    auto* plain = std::to_address(share);
    sink(share);  // expect: keep share earlier-release
    other();
    return plain->number;
}
static void own_delete() {
    std::shared_ptr<Pooled> share(new Pooled);
    sink(share);  // expect: keep share earlier-release
    other();
}
int main() {
    std::printf("%d %d\n", plain_read(), free_function());
    library_call();
    next_condition(2);
    first_parameter(std::make_shared<Loud>(3), std::make_shared<Loud>(4));
    one_field({std::make_shared<Loud>(5), std::make_shared<Loud>(6)});
    own_delete();
}
