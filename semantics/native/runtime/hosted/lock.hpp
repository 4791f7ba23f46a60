// Locks. Those of the standard library are slow to compile.
#pragma once

#include <cerrno>
#include <ctime>
#include <pthread.h>

#include "../core.hpp"

namespace sysm {

// What different peers write is kept this many bytes apart.
constexpr std::size_t cache_line = 128;

// A step of a busy wait.
SYSM_INLINE void relax() {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#else
    tick();
#endif
}

class Lock {
  public:
    // Most are held for less time than it takes to fall asleep.
    explicit Lock(pthread_mutex_t& mutex) : mutex_(mutex) {
        for (int wait = 1; wait <= 64; wait *= 2) {
            if (pthread_mutex_trylock(&mutex_) == 0) return;
            for (int step = 0; step != wait; ++step) relax();
        }
        pthread_mutex_lock(&mutex_);
    }

    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { pthread_mutex_unlock(&mutex_); }

  private:
    pthread_mutex_t& mutex_;
};

inline void nap(Integer microseconds) {
    constexpr Integer million = 1000000;
    timespec left = {static_cast<std::time_t>(microseconds / million),
                     static_cast<long>(microseconds % million * 1000)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

} // namespace sysm
