// A stack for deep recursion and deep values, whose overflow is a lack of memory and not a crash.
#pragma once

#include <csignal>
#include <cstdlib>
#include <pthread.h>
#include <sys/mman.h>

#include "memory.hpp"
#include "output.hpp"

namespace sysm {

// One thread makes them all.
class Stack {
  public:
    // It is smaller if `size` can't be had. Only the pages that get used take memory.
    explicit Stack(std::size_t size) : size_(size) {
        // Asking for double shows that as much is left for the heap, where addresses are rationed.
        while (!map(2 * (guard_size_ + size_))) {
            if (size_ <= smallest && guard_size_ <= smallest) fail_no_memory(0);
            size_ = halved(size_);
            guard_size_ = halved(guard_size_);
        }
        munmap(guard_ + guard_size_ + size_, guard_size_ + size_);
        if (mprotect(guard_, guard_size_, PROT_NONE) != 0) fail_no_memory(0);
        if (count++ != 0) return;
        struct sigaction action = {};
        action.sa_sigaction = on_bad_access;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        sigaction(SIGSEGV, &action, &old_segv);
        sigaction(SIGBUS, &action, &old_bus);
    }

    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;

    ~Stack() {
        if (--count == 0) restore_handlers();
        std::free(for_signals_);
        munmap(guard_, guard_size_ + size_);
    }

    // Calls `work` on it, in a thread.
    void start(void (*work)(void*), void* argument) {
        work_ = work;
        argument_ = argument;
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        int error = pthread_attr_setstack(&attributes, guard_ + guard_size_, size_);
        if (error == 0) error = pthread_create(&thread_, &attributes, serve, this);
        pthread_attr_destroy(&attributes);
        if (error != 0) refuse("can't start a thread: ", std::strerror(error));
    }

    void join() const { pthread_join(thread_, nullptr); }

    // Every size is a multiple of it.
    static constexpr std::size_t smallest = std::size_t{1} << 20;

  private:
    static std::size_t halved(std::size_t size) { return ((size / smallest) + 1) / 2 * smallest; }

    bool map(std::size_t size) {
        void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
        guard_ = static_cast<char*>(start);
        return start != MAP_FAILED;
    }

    static void* serve(void* stack) {
        current = static_cast<Stack*>(stack);
        stack_t ours = {};
        stack_t theirs = {};
        ours.ss_sp = current->for_signals_;
        ours.ss_size = smallest / 4;
        sigaltstack(&ours, &theirs);
        current->work_(current->argument_);
        // AddressSanitizer unmaps whichever it finds.
        sigaltstack(&theirs, nullptr);
        return nullptr;
    }

    static void restore_handlers() {
        sigaction(SIGSEGV, &old_segv, nullptr);
        sigaction(SIGBUS, &old_bus, nullptr);
    }

    // Any other bad access is made again on return, and meets the old handler.
    static void on_bad_access(int /*signal*/, siginfo_t* about, void* /*context*/) {
        const auto address = reinterpret_cast<std::uintptr_t>(about->si_addr);
        if (current != nullptr && address - reinterpret_cast<std::uintptr_t>(current->guard_) < current->guard_size_) {
            fail_no_memory(0);
        }
        restore_handlers();
    }

    static inline SYSM_PER_PEER Stack* current = nullptr;
    static inline std::size_t count = 0;
    static inline struct sigaction old_segv = {};
    static inline struct sigaction old_bus = {};

    std::size_t size_;
    char* guard_ = nullptr;
    // No frame is large enough to step over it.
    std::size_t guard_size_ = 64 * smallest;
    void* for_signals_ = allocate_for_good(smallest / 4);
    pthread_t thread_ = {};
    void (*work_)(void*) = nullptr;
    void* argument_ = nullptr;
};

} // namespace sysm
