// A pairing heap that links each node to its newest child and its older sibling. A customer keeps one node for good.
#include "../../native/common.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace {

enum class Kind : std::uint8_t { arrive, leave };

struct Event {
    Event* child;
    Event* sibling;
    long time;
    int customer;
    std::uint8_t counter;
    Kind kind;
};

struct Counter {
    long free_at;
    long served;
    long waited;
};

bool is_before(const Event& a, const Event& b) {
    return a.time < b.time || (a.time == b.time && a.customer < b.customer);
}

Event* link(Event* a, Event* b) {
    if (!is_before(*a, *b)) {
        std::swap(a, b);
    }
    b->sibling = std::exchange(a->child, b);
    return a;
}

Event* meld(Event* heap, Event* other) { return heap == nullptr ? other : link(heap, other); }

Event* without_first(Event& heap) {
    Event* pairs = nullptr;
    Event* rest = std::exchange(heap.child, nullptr);
    while (rest != nullptr && rest->sibling != nullptr) {
        Event* older = rest->sibling->sibling;
        Event* pair = link(rest, rest->sibling);
        pair->sibling = std::exchange(pairs, pair);
        rest = older;
    }
    while (pairs != nullptr) {
        rest = meld(rest, std::exchange(pairs, pairs->sibling));
    }
    return rest;
}

void serve(Counter& counter, long now, int duration) {
    const long start = std::max(counter.free_at, now);
    counter.waited += start - now;
    counter.free_at = start + duration;
    ++counter.served;
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Generator random(3);
    std::array<Counter, 23> counters{};
    const int customers = size / 2000 + 30;
    std::vector<Event> nodes(customers);
    Event* events = nullptr;
    for (int customer = 0; customer < customers; ++customer) {
        nodes[customer] = {nullptr, nullptr, random(1000), customer, 0, Kind::leave};
        events = meld(events, &nodes[customer]);
    }

    long now = 0;
    for (int step = 0; step < size; ++step) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there is an event for each customer.
        Event& event = *events;
        events = without_first(event);
        now = event.time;
        if (event.kind == Kind::arrive) {
            Counter& counter = counters[event.counter];
            serve(counter, now, 1 + random(39));
            event.kind = Kind::leave;
            event.time = counter.free_at;
        } else {
            event.kind = Kind::arrive;
            event.time = now + random(3001);
            event.counter = random(counters.size());
        }
        events = meld(events, &event);
    }

    long digest = 0;
    long waited = 0;
    for (const Counter& counter : counters) {
        digest = (digest * 31 + counter.served) % 1000000007;
        waited += counter.waited;
    }
    std::printf("summary = {digest = %ld, now = %ld, waited = %ld}\n", digest, now, waited);
}
