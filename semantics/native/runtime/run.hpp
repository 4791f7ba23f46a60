// Running a program, once its inputs and limits are known.
#pragma once

#include "ending.hpp"
#include "numerals.hpp"
#include "stack.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace sysm {

inline void enter(Value* inputs) {
#ifdef __cpp_exceptions
    try {
        running.entry.run(inputs, Depth(running.limits.depth));
    } catch (const Fault& fault) {
        stop(fault);
    }
#else
    running.entry.run(inputs, Depth(running.limits.depth));
#endif
}

// A fault will go to `report`, and end the process.
inline void prepare(const Entry& entry, Limits limits, void (*report)(const Fault&)) {
    running = {entry, limits, report};
    constexpr std::size_t most_mebibytes = SIZE_MAX >> 24;
    heap.limit = static_cast<std::size_t>(limits.mebibytes < most_mebibytes ? limits.mebibytes : most_mebibytes) << 20;
#ifdef M_MMAP_THRESHOLD
    // Memory that goes back to the system costs a fault for each page when it is needed again.
    mallopt(M_MMAP_THRESHOLD, static_cast<int>(16 * huge_page));
    mallopt(M_TRIM_THRESHOLD, static_cast<int>(64 * huge_page));
#endif
}

// The machine's frames count toward its limit, and these may be a few times as large.
inline std::size_t stack_size() { return heap.limit == 0 ? Stack::smallest : 4 * heap.limit; }

// A run that goes well may end the process too: see `finish`.
inline Outcome run(const Entry& entry, Value* inputs, Limits limits = {}, void (*report)(const Fault&) = print_fault) {
    prepare(entry, limits, report);
    trace.is_terminal = isatty(STDOUT_FILENO) != 0;
    if (heap.used > heap.limit) fail_no_memory(0);
#ifdef M_ARENA_MAX
    // A thread's own arena grows a page at a time, and reserves many addresses.
    mallopt(M_ARENA_MAX, 1);
#endif
    Stack stack(stack_size());
    stack.start([](void* given) { enter(static_cast<Value*>(given)); }, inputs);
    stack.join();
    return outcome_of_writing(flush_trace());
}

} // namespace sysm
