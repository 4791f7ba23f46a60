// Runs programs that share one runtime, each in a process of its own. `entries`, which lists them, comes before this.
//
// The arguments are runs: a program's number, its own arguments, and `--`. Run N writes its trace to N.out and its
// errors to N.err, and one line of standard output says how it ended.

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

// What a run leaves for its parent.
struct Record {
    const char* ending;
    sysm::Line line;
    bool has_freed_all;
};

Record* record = nullptr;

void redirect(int descriptor, int run, const char* extension) {
    char name[32];
    std::snprintf(name, sizeof name, "%d.%s", run, extension);
    if (dup2(creat(name, 0600), descriptor) < 0) std::abort();
}

[[noreturn]] void run_child(int run, int count, char** arguments) {
    redirect(STDOUT_FILENO, run, "out");
    redirect(STDERR_FILENO, run, "err");
    // A program that was compiled into an endless loop should fail the test, not hang it.
    const rlimit seconds{5, 5};
    const rlimit bytes{1 << 24, 1 << 24};
    setrlimit(RLIMIT_CPU, &seconds);
    setrlimit(RLIMIT_FSIZE, &bytes);
    const int status = sysm::start(*entries[std::atoi(arguments[0])], count, arguments);
    // LeakSanitizer's search would take longer than the compiler does, and the runtime counts each block anyway.
    record->has_freed_all = sysm::heap.used == 0;
    std::fflush(stdout);
    std::_Exit(status);
}

} // namespace

// A message doesn't say whether its fault is a hole, so this stands between the programs and the runtime's own `fail`.
inline void sysm::fail(Ending ending, Line line, const char* format, ...) {
    constexpr const char* names[] = {"hole", "error", "limit"};
    record->ending = names[static_cast<int>(ending)];
    record->line = line;
    char message[sizeof(Fault::message)];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    runtime_fail(ending, line, "%s", message);
}

int main(int /*count*/, char** arguments) {
    record = static_cast<Record*>(mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0));
    for (int run = 0; *++arguments != nullptr; ++run) {
        int count = 0;
        while (std::strcmp(arguments[count], "--") != 0) ++count;
        arguments[count] = nullptr;
        *record = {"ok", 0, false};
        const pid_t child = fork();
        if (child == 0) run_child(run, count, arguments);
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0) return 1;
        dprintf(STDOUT_FILENO, "%d %s %u %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                record->ending, record->line, static_cast<int>(record->has_freed_all));
        arguments += count;
    }
}
