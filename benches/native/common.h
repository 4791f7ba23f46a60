// What the tuned programs share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// A linear congruential generator; each call gives a number below `bound`.
class Generator {
  public:
    explicit Generator(long seed) : state(static_cast<std::uint32_t>(seed)) {}

    int operator()(std::uint32_t bound) {
        state = (state * 1103515245U + 12345U) & 0x7fffffffU;
        return static_cast<int>((state >> 8U) % bound);
    }

  private:
    std::uint32_t state;
};

inline int size_argument(int argc, char** argv) {
    const long size = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
    if (size < 1 || size > INT32_MAX) {
        std::fputs("error: give the size, a positive number\n", stderr);
        std::exit(2);
    }
    return static_cast<int>(size);
}
