// A container calls its allocator when it is copied or destroyed.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
std::string state(40, 'a');
int change() { return state[0]++; }
template <class T> struct Counting {
    using value_type = T;
    T* allocate(size_t count) { change(); return std::allocator<T>().allocate(count); }
    void deallocate(T* block, size_t count) { change(); std::allocator<T>().deallocate(block, count); }
    bool operator==(const Counting&) const = default;
};
using Numbers = std::vector<int, Counting<int>>;
void copies(const Numbers& numbers) {
    std::string before = state;  // expect: copy before
    new Numbers(numbers);
    std::puts(before.c_str());
}
void destroys(Numbers* numbers) {
    std::string before = state;  // expect: copy before
    delete numbers;
    std::puts(before.c_str());
}
int main() { copies(Numbers(3)); destroys(new Numbers(3)); }
