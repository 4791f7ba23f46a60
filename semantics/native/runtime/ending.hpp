// How a run ends.
#pragma once

#include <cstdarg>
#include <cstdio>

#include "trace_buffer.hpp"

namespace sysm {

struct Limits {
    // The most calls in progress at once.
    unsigned long long depth = 5000000;
    unsigned long long mebibytes = 1024;
};

inline void print_fault(const Fault& fault);

struct Run {
    Entry entry{"", nullptr, nullptr, false};
    Limits limits;
    // It is called once the trace is out, and the process then exits.
    void (*report)(const Fault& fault) = print_fault;
};

inline Run running;
// The flag for the limit that was last reached.
inline SYSM_PER_PEER const char* limit_flag = "";

inline void print_fault(const Fault& fault) {
    char line[16] = "";
    if (fault.line != 0) std::snprintf(line, sizeof line, ":%u", fault.line);
    note("error[fault]: ", fault.message);
    note("  at ", running.entry.file, line);
    if (fault.ending == Ending::limit) note("  help: raise the limit with `", limit_flag, "`");
}

[[noreturn]] SYSM_COLD void stop(const Fault& fault) {
    const Outcome written = outcome_of_writing(flush_trace());
    running.report(fault);
    leave(written == Outcome::done ? Outcome::fault : written);
}

inline void fail(Ending ending, Line line, const char* format, ...) {
    Fault fault{ending, line, {}};
    va_list arguments;
    va_start(arguments, format);
    const int size = std::vsnprintf(fault.message, sizeof fault.message, format, arguments);
    va_end(arguments);
    if (size >= static_cast<int>(sizeof fault.message)) {
        // Cut it between two characters.
        char* cut = fault.message + sizeof fault.message - sizeof "...";
        while (continues(*cut)) --cut;
        std::memcpy(cut, "...", sizeof "...");
    }
#ifdef __cpp_exceptions
    if (running.entry.defers_faults) throw Fault(fault);
#endif
    stop(fault);
}

inline void fail_too_deep(Line line) {
    limit_flag = "--max-depth";
    fail(Ending::limit, line, "calls nest past the depth limit of %llu", running.limits.depth);
}

inline Fault lack_of_memory(Line line) {
    limit_flag = "--max-memory";
    Fault fault{Ending::limit, line, {}};
    std::snprintf(fault.message, sizeof fault.message,
                  "the run needs more memory than it can get within the limit of %llu MiB", running.limits.mebibytes);
    return fault;
}

// It never throws, since that takes memory too.
inline void fail_no_memory(Line line) { stop(lack_of_memory(line)); }

#ifndef SYSM_HOSTED
inline void finish() {
#ifndef SYSM_SANITIZED
    leave(outcome_of_writing(flush_trace()));
#endif
}
#endif

} // namespace sysm
