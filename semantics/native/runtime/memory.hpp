// Allocation. Small blocks come from a free list for each size, and have no header.
#pragma once

#include "core.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define SYSM_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SYSM_SANITIZED
#endif
#endif

// A list of constants is made once and never freed, which a search for leaks would report.
#ifdef SYSM_SANITIZED
#define SYSM_TABLE const
#else
#define SYSM_TABLE static SYSM_PER_PEER const
#endif

namespace sysm {

// AddressSanitizer sees only the blocks of `malloc`.
#ifdef SYSM_SANITIZED
constexpr std::size_t largest_pooled = 0;
#else
constexpr std::size_t largest_pooled = 256;
#endif
constexpr std::size_t granule = 8;

struct FreeBlock {
    FreeBlock* next;
};

struct Pool {
    FreeBlock* free[(largest_pooled / granule) + 1];
    char* unused;
    char* end;
    // Whom to blame for an allocation that has no line of its own.
    Line copying;
#ifdef SYSM_HOSTED
    // The bytes freed since surplus blocks were last handed back.
    std::size_t freed;
#endif
};

inline SYSM_PER_PEER Pool pool{};

[[noreturn, gnu::cold]] inline void fail_no_memory(Line line);
inline bool is_plentiful(std::uint64_t bytes);
// For tables of the runtime's own, which are neither counted nor freed. It takes over what `old` has.
inline void* allocate_for_good(std::size_t bytes, void* old = nullptr);
// Only their definitions say `inline`, since GCC warns if an earlier `inline` meets `noinline`.
void refill_pool(Line line);
void* resize_large(void* block, std::size_t from, std::size_t to, Line line);
void release_large(void* block, std::size_t bytes);
#ifdef SYSM_HOSTED
// A block of so many granules that a peer has handed back, or null.
void* reuse_surplus(std::size_t size);
#endif

constexpr std::size_t granules(std::size_t bytes) { return (bytes + granule - 1) / granule; }

// `bytes` is not 0.
SYSM_INLINE void* allocate(std::size_t bytes, Line line) {
    if (bytes > largest_pooled) return resize_large(nullptr, 0, bytes, line);
    FreeBlock*& first = pool.free[granules(bytes)];
    if (FreeBlock* const block = first) {
        first = block->next;
        return block;
    }
    if (SYSM_RARELY(static_cast<std::size_t>(pool.end - pool.unused) < bytes)) {
#ifdef SYSM_HOSTED
        if (void* const block = reuse_surplus(granules(bytes))) return block;
#endif
        refill_pool(line);
    }
    char* const block = pool.unused;
    pool.unused += granules(bytes) * granule;
    return block;
}

SYSM_INLINE void release(void* block, std::size_t bytes) {
    if (bytes > largest_pooled) {
        release_large(block, bytes);
    } else {
        FreeBlock*& first = pool.free[granules(bytes)];
        first = new (block) FreeBlock{first};
#ifdef SYSM_HOSTED
        pool.freed += bytes;
#endif
    }
}

// Grows a block of `from` bytes, which may be none. No value points into itself, so all can be moved as bytes.
[[gnu::noinline]] inline void* grow(void* block, std::size_t from, std::size_t to, Line line) {
    if (from > largest_pooled) return resize_large(block, from, to, line);
    void* const grown = allocate(to, line);
    if (from != 0) {
        __builtin_memcpy(grown, block, from);
        release(block, from);
    }
    return grown;
}

template <class T> T copy(const T& source, Line line) {
    pool.copying = line;
    return source;
}

} // namespace sysm
