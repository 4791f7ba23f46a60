// Where memory comes from, and its limit.
#pragma once

#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

#include "memory.hpp"

namespace sysm {

struct Heap {
    std::size_t limit = std::size_t{1} << 30;
    std::size_t used = 0;
    static inline SYSM_PER_PEER std::size_t pooled = 0;
};

inline Heap heap;

constexpr std::size_t huge_page = std::size_t{2} << 20;

#ifdef SYSM_HOSTED
inline void charge(std::size_t bytes, Line line);
inline void refund(std::size_t bytes);
#else
inline void charge(std::size_t bytes, Line line) {
    if (bytes > heap.limit - heap.used) fail_no_memory(line != 0 ? line : pool.copying);
    heap.used += bytes;
}

inline void refund(std::size_t bytes) { heap.used -= bytes; }

inline bool is_plentiful(std::uint64_t bytes) { return bytes <= (heap.limit - heap.used) / 4; }
#endif

// Huge pages spare most page faults, and most misses in the processor's table of pages.
inline void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % static_cast<std::size_t>(getpagesize());
    madvise(static_cast<char*>(block) - offset, offset + bytes, MADV_HUGEPAGE);
#endif
}

[[gnu::noinline]] inline void refill_pool(Line line) {
    const bool is_huge = Heap::pooled >= huge_page;
    const std::size_t bytes = is_huge ? huge_page : huge_page / 32;
    charge(bytes, line);
    Heap::pooled += bytes;
    void* const chunk = std::aligned_alloc(is_huge ? huge_page : 64, bytes);
    if (chunk == nullptr) fail_no_memory(line);
    if (is_huge) prefer_huge_pages(chunk, bytes);
    pool.unused = static_cast<char*>(chunk);
    pool.end = pool.unused + bytes;
}

[[gnu::noinline]] inline void* resize_large(void* block, std::size_t from, std::size_t to, Line line) {
    charge(to - from, line);
    void* const resized = std::realloc(block, to);
    if (resized == nullptr) fail_no_memory(line);
    if (to >= 2 * huge_page) prefer_huge_pages(resized, to);
    return resized;
}

inline void* allocate_for_good(std::size_t bytes, void* old) {
    void* const block = std::realloc(old, bytes);
    if (block == nullptr) fail_no_memory(0);
    return block;
}

[[gnu::noinline]] inline void release_large(void* block, std::size_t bytes) {
    refund(bytes);
    std::free(block);
}

} // namespace sysm
