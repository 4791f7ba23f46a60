// A smart pointer frees its object with the class's own operator delete.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
std::string state(40, 'a');
int change() { return state[0]++; }
struct Pooled { static void operator delete(void* block) { change(); ::operator delete(block); } };
void unique(std::unique_ptr<Pooled>& owner) {
    std::string before = state;  // expect: copy before
    { std::unique_ptr<Pooled> own = std::move(owner); }
    std::puts(before.c_str());
}
void shared(std::shared_ptr<Pooled>& owner) {
    std::string before = state;  // expect: copy before
    { std::shared_ptr<Pooled> own = std::move(owner); }
    std::puts(before.c_str());
}
int main() {
    std::unique_ptr<Pooled> one(new Pooled);
    unique(one);
    std::shared_ptr<Pooled> other(new Pooled);
    shared(other);
}
