// Text that this build drops reads a global, a member by way of a method that it alone has, and an escaped pointer.
// build: g++ -std=c++20 -fsanitize=address -DVERBOSE *.cpp
#include <cstdio>
#include <string>
#include <vector>

#ifdef VERBOSE
#define TRACE(call) call
#else
#define TRACE(call) (void)sizeof(0)
#endif

std::vector<int> pending{1, 2};
const std::string* current;
std::vector<std::string> all;
void dump_pending() { std::printf("%zu\n", pending.size()); }

std::size_t global() {
    auto out = pending;
    TRACE(dump_pending());
    pending.clear();
    out.push_back(3);
    return out.size();
}

struct Batch {
    std::vector<int> rows{1, 2, 3};
#ifdef VERBOSE
    void grow() { rows.push_back(4); }
#endif
    void step() { TRACE(grow()); }
};
void member() {
    Batch batch;
    std::vector<int> before = batch.rows;
    batch.step();
    std::printf("%zu\n", before.size());
}

void escaped() {
    std::string name = "name";
    current = &name;
    all.push_back(name);
#ifdef VERBOSE
    std::puts(current->c_str());
#endif
}

int main() { global(), member(), escaped(); }
