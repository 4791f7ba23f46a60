// A model lists what a function does to memory, so one that prints seems to do nothing.
#include <cstdio>
#include <memory>

static void show(int n) { std::printf("%d\n", n); }

struct Payload {
    ~Payload() { show(9); }
};

static void drop(std::shared_ptr<Payload> share) { share.reset(); }

int main() {
    auto share = std::make_shared<Payload>();
    drop(share);  // expect: keep share earlier-release
    show(1);
}
