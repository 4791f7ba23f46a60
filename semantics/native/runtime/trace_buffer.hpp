// The trace on its way to standard output. Only whole lines go out, so that a fault never leaves half of one.
#pragma once

#include <cstdlib>

#include "heap.hpp"
#include "output.hpp"
#include "trace.hpp"

namespace sysm {

struct TraceBuffer {
    char* bytes;
    std::size_t capacity;
    std::size_t size;
    // Where the current line starts.
    std::size_t line;
    bool is_terminal;
};

inline SYSM_PER_PEER TraceBuffer trace{};

inline int flush_trace() {
    if (trace.line == 0) return 0;
    const int error = write_all(STDOUT_FILENO, trace.bytes, trace.line);
    const std::size_t flushed = trace.line;
    trace.line = 0;
    trace.size -= flushed;
    std::memmove(trace.bytes, trace.bytes + flushed, trace.size);
    return error;
}

inline void stop_unless_written(int error) {
    if (error != 0) leave(outcome_of_writing(error));
}

SYSM_COLD void make_room_in_trace(std::size_t more) {
    constexpr std::size_t usual_capacity = std::size_t{64} << 10;
    stop_unless_written(flush_trace());
    const std::size_t needed = trace.size + more;
    if (needed < trace.capacity) return;
    if (needed > heap.limit) fail_no_memory(0);
    trace.capacity = usual_capacity + needed + (needed / 2);
    void* const grown = std::realloc(trace.bytes, trace.capacity);
    if (grown == nullptr) fail_no_memory(0);
    trace.bytes = static_cast<char*>(grown);
}

[[gnu::noinline]] inline void write_trace(const char* bytes, std::size_t size) {
    if (SYSM_RARELY(size >= trace.capacity - trace.size)) make_room_in_trace(size);
    std::memcpy(trace.bytes + trace.size, bytes, size);
    trace.size += size;
}

#ifndef SYSM_HOSTED
inline void end_trace_line() {
    if (trace.is_terminal) {
        stop_unless_written(write_printable(STDOUT_FILENO, trace.bytes, trace.size));
        stop_unless_written(write_all(STDOUT_FILENO, "\n", 1));
        trace.size = 0;
    } else {
        write_trace("\n", 1);
        trace.line = trace.size;
    }
}
#endif

} // namespace sysm
