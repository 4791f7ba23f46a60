// A merge sort that goes back and forth between the list and one spare buffer.
#include "../common.h"

#include <algorithm>
#include <vector>

namespace {

struct Runner {
    int id;
    int age;
    int time;
};

// Both arrays start with the same items.
template <class Before> void sort_into(Runner* items, Runner* spare, std::size_t count, Before before) {
    if (count < 2) {
        return;
    }
    const std::size_t half = count / 2;
    Runner* const from = spare;
    Runner* const to = items;
    sort_into(from, to, half, before);
    sort_into(from + half, to + half, count - half, before);
    std::merge(from, from + half, from + half, from + count, to, before);
}

template <class Before> void sort(std::vector<Runner>& items, std::vector<Runner>& spare, Before before) {
    spare = items;
    sort_into(items.data(), spare.data(), items.size(), before);
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Generator random(42);
    std::vector<Runner> runners;
    runners.reserve(size);
    for (int id = 0; id < size; ++id) {
        runners.push_back({id, 18 + random(63), 7200000 + random(7000000)});
    }
    std::vector<Runner> spare;
    sort(runners, spare, [](const Runner& a, const Runner& b) { return a.time < b.time; });
    sort(runners, spare, [](const Runner& a, const Runner& b) { return a.age < b.age; });
    long digest = 0;
    for (const Runner& runner : runners) {
        digest = (digest * 31 + runner.id) % 1000000007;
    }
    const Runner& first = runners.front();
    std::printf("summary = {digest = %ld, first = {age = %d, id = %d, time = %d}}\n", digest, first.age, first.id,
                first.time);
}
