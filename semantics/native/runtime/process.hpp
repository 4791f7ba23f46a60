// The process around a program.
#pragma once

#include <cstdarg>
#include <cstdio>

#include "heap.hpp"
#include "trace.hpp"

namespace sysm {

inline const Entry* running = nullptr;

[[noreturn]] inline void stop(const Fault& fault) {
    std::fflush(stdout);
    std::fprintf(stderr, "error[fault]: %s\n  at %s:%u\n", fault.message, running->file, fault.line);
    std::_Exit(1);
}

inline void fail(Ending ending, Line line, const char* format, ...) {
    Fault fault{ending, line, {}};
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(fault.message, sizeof fault.message, format, arguments);
    va_end(arguments);
#ifdef __cpp_exceptions
    if (running->defers_faults) throw fault;
#endif
    stop(fault);
}

inline void fail_too_deep(Line line) { fail(Ending::limit, line, "calls nest past the depth limit"); }
inline void fail_no_memory(Line line) { stop({Ending::limit, line, "the run needs more memory than its limit"}); }
inline void write_trace(const char* bytes, std::size_t size) { std::fwrite(bytes, 1, size, stdout); }
inline void end_trace_line() { std::putchar('\n'); }

inline void finish() {
#ifndef SYSM_SANITIZED
    std::fflush(stdout);
    std::_Exit(0);
#endif
}

inline int start(const Entry& entry, int count, char** arguments) {
    running = &entry;
    Value inputs[1];
    if (count == 3) inputs[0] = Value(Integer{std::atoll(__builtin_strchr(arguments[2], '=') + 1)});
    entry.run(inputs, Depth(5000000));
    return 0;
}

} // namespace sysm
