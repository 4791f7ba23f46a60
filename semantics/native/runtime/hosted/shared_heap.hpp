// The limit on memory that peers share, and the way back for blocks that one allocates and another frees.
#pragma once

#include <atomic>

#include "../heap.hpp"
#include "lock.hpp"

namespace sysm {

// The bytes that peers use, or have in credit so that they seldom need to come here.
alignas(cache_line) inline std::atomic<std::size_t> claimed{0};
inline thread_local std::size_t credit = 0;

inline std::size_t usual_credit() { return heap.limit >> 13; }

inline void charge(std::size_t bytes, Line line) {
    if (bytes > credit) {
        const std::size_t needed = bytes - credit;
        std::size_t before = claimed.load(std::memory_order_relaxed);
        std::size_t more = 0;
        do {
            const std::size_t left = heap.limit - before;
            if (needed > left) fail_no_memory(line != 0 ? line : pool.copying);
            more = needed + (left - needed < usual_credit() ? 0 : usual_credit());
        } while (!claimed.compare_exchange_weak(before, before + more, std::memory_order_relaxed));
        credit += more;
    }
    credit -= bytes;
}

inline void refund(std::size_t bytes) {
    credit += bytes;
    if (credit > 2 * usual_credit()) {
        claimed.fetch_sub(credit - usual_credit(), std::memory_order_relaxed);
        credit = usual_credit();
    }
}

inline bool is_plentiful(std::uint64_t bytes) {
    return bytes <= credit || bytes <= (heap.limit - claimed.load(std::memory_order_relaxed)) / 4;
}

// Free lists that any peer may take, for each size.
struct Surplus {
    struct Chain {
        FreeBlock* first;
        Chain* next;
    };

    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Chain* chains[(largest_pooled / granule) + 1] = {};
};

alignas(cache_line) inline Surplus surplus;

[[gnu::noinline]] inline void* reuse_surplus(std::size_t size) {
    const Lock lock(surplus.mutex);
    Surplus::Chain* const chain = surplus.chains[size];
    if (chain == nullptr) return nullptr;
    surplus.chains[size] = chain->next;
    FreeBlock* const block = chain->first;
    pool.free[size] = block->next;
    std::free(chain);
    return block;
}

// A peer that only receives would otherwise gather every block that its senders allocate.
inline void hand_back_surplus() {
    constexpr std::size_t kept_bytes = std::size_t{16} << 10;
    if (pool.freed < 64 * kept_bytes) return;
    pool.freed = 0;
    for (std::size_t size = 1; size <= largest_pooled / granule; ++size) {
        FreeBlock** rest = &pool.free[size];
        for (std::size_t kept = 0; *rest != nullptr && kept < kept_bytes; kept += size * granule) rest = &(*rest)->next;
        if (*rest == nullptr) continue;
        void* const room = allocate_for_good(sizeof(Surplus::Chain));
        const Lock lock(surplus.mutex);
        surplus.chains[size] = new (room) Surplus::Chain{*rest, surplus.chains[size]};
        *rest = nullptr;
    }
}

} // namespace sysm
