// Integers whose bounds the compiler has proved.
#pragma once

#include "memory.hpp"

namespace sysm {

// Under AddressSanitizer, a wrong bound ends the run.
template <class T> SYSM_INLINE constexpr T narrowed(Integer value) {
#ifdef SYSM_SANITIZED
    if (static_cast<Integer>(static_cast<T>(value)) != value || (std::is_unsigned_v<T> && value < 0)) __builtin_trap();
#endif
    return static_cast<T>(value);
}

// A field or an element that is stored as a `T`.
template <class T> class Narrow {
  public:
    Narrow() = default;
    SYSM_INLINE constexpr Narrow(Integer value) : bits_(static_cast<Bits>(narrowed<T>(value))) {}
    template <class Other> SYSM_INLINE Narrow(Narrow<Other> value) : Narrow(static_cast<Integer>(value)) {}
    SYSM_INLINE operator Integer() const { return static_cast<T>(bits_); }

  private:
    // A type of its own, since a store of a plain byte could change anything.
    enum class Bits : T {};

    Bits bits_;
};

// Unsigned division is quicker.
template <class T> SYSM_INLINE Integer divide_as(Integer left, Integer right, Line line) {
    if (SYSM_RARELY(right == 0)) by_zero(line, '/');
    return static_cast<Integer>(narrowed<T>(left) / narrowed<T>(right));
}

template <class T> SYSM_INLINE Integer remainder_as(Integer left, Integer right, Line line) {
    if (wraps_once(left, right)) return left < right ? left : left - right;
    if (SYSM_RARELY(right == 0)) by_zero(line, '%');
    return static_cast<Integer>(narrowed<T>(left) % narrowed<T>(right));
}

// Chooses without a branch.
SYSM_INLINE Integer select(bool condition, Word chosen, Integer other) {
    // The compiler would otherwise put off working out `chosen` until it has branched.
    __asm__("" : "+r"(chosen));
    // NOLINTNEXTLINE(misc-const-correctness): the `asm` writes it.
    Integer result = condition ? static_cast<Integer>(chosen) : other;
    // It would also bring the branch back, to use what it knows of each outcome.
    __asm__("" : "+r"(result));
    return result;
}

} // namespace sysm
