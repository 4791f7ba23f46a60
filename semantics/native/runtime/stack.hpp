// A stack for deep recursion and deep values, whose overflow is a lack of memory and not a crash.
#pragma once

#include <csignal>
#include <pthread.h>
#include <sys/mman.h>

#include "memory.hpp"

namespace sysm {

// One exists at a time.
class Stack {
  public:
    // It is smaller if `size` can't be had. Only the pages that get used take memory.
    explicit Stack(std::size_t size) : size_(size) {
        // Asking for double shows that as much is left for the heap, where addresses are rationed.
        while (!map(2 * (guard_size + size_))) {
            if (size_ <= smallest && guard_size <= smallest) fail_no_memory(0);
            size_ = halved(size_);
            guard_size = halved(guard_size);
        }
        munmap(guard + guard_size + size_, guard_size + size_);
        if (mprotect(guard, guard_size, PROT_NONE) != 0) fail_no_memory(0);
        struct sigaction action = {};
        action.sa_sigaction = on_bad_access;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        sigaction(SIGSEGV, &action, &old_segv);
        sigaction(SIGBUS, &action, &old_bus);
    }

    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;

    ~Stack() {
        restore_handlers();
        munmap(guard, guard_size + size_);
    }

    // Runs `work` on it, in a thread. Gives 0, or why no thread could start.
    template <class Work> int run(Work work) {
        const auto body = [](void* pointer) -> void* {
            alignas(64) static char for_signals[smallest / 4];
            stack_t ours = {};
            stack_t theirs = {};
            ours.ss_sp = for_signals;
            ours.ss_size = sizeof for_signals;
            sigaltstack(&ours, &theirs);
            (*static_cast<Work*>(pointer))();
            // AddressSanitizer unmaps whichever it finds.
            sigaltstack(&theirs, nullptr);
            return nullptr;
        };
        pthread_attr_t attributes;
        pthread_t thread = {};
        pthread_attr_init(&attributes);
        int error = pthread_attr_setstack(&attributes, guard + guard_size, size_);
        if (error == 0) error = pthread_create(&thread, &attributes, body, &work);
        pthread_attr_destroy(&attributes);
        return error != 0 ? error : pthread_join(thread, nullptr);
    }

    // Every size is a multiple of it.
    static constexpr std::size_t smallest = std::size_t{1} << 20;

  private:
    static std::size_t halved(std::size_t size) { return ((size / smallest) + 1) / 2 * smallest; }

    static bool map(std::size_t size) {
        void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
        guard = static_cast<char*>(start);
        return start != MAP_FAILED;
    }

    static void restore_handlers() {
        sigaction(SIGSEGV, &old_segv, nullptr);
        sigaction(SIGBUS, &old_bus, nullptr);
    }

    // Any other bad access is made again on return, and meets the old handler.
    static void on_bad_access(int /*signal*/, siginfo_t* about, void* /*context*/) {
        const auto address = reinterpret_cast<std::uintptr_t>(about->si_addr);
        if (address - reinterpret_cast<std::uintptr_t>(guard) < guard_size) fail_no_memory(0);
        restore_handlers();
    }

    static inline char* guard = nullptr;
    // No frame is large enough to step over it.
    static inline std::size_t guard_size = 64 * smallest;
    static inline struct sigaction old_segv = {};
    static inline struct sigaction old_bus = {};

    std::size_t size_;
};

} // namespace sysm
