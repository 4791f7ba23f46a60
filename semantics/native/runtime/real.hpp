// Reals, which are always finite.
#pragma once

#include "core.hpp"

namespace sysm {

using Real = double;

SYSM_INLINE bool is_finite(Real value) { return __builtin_fabs(value) <= __DBL_MAX__; }

[[noreturn]] SYSM_COLD void no_real(const char* name, Line line) {
    fail(Ending::error, line, "`%s` has no finite result here", name);
}

template <char Sign> SYSM_INLINE Real calculate(Real left, Real right, Line line) {
    Real result = 0;
    if constexpr (Sign == '+') result = left + right;
    if constexpr (Sign == '-') result = left - right;
    if constexpr (Sign == '*') result = left * right;
    if constexpr (Sign == '/') {
        if (SYSM_RARELY(right == 0)) by_zero(line, Sign);
        result = left / right;
    }
    if (SYSM_RARELY(!is_finite(result))) overflow(line, Sign);
    return result;
}

// Keeps the compiler from working out a function itself, perhaps with another last digit than the C library's.
SYSM_INLINE Real hidden(Real value) {
    __asm__("" : "+m"(value));
    return value;
}

SYSM_INLINE Real finite(Real result, const char* name, Line line) {
    if (SYSM_RARELY(!is_finite(result))) no_real(name, line);
    return result;
}

// It spares a call. Adding a whole half would round up the real just below it too.
SYSM_INLINE Real round(Real value) {
    if (SYSM_RARELY(__builtin_fabs(value) >= 0x1p52)) return value;
    return static_cast<Real>(static_cast<Integer>(value + __builtin_copysign(0x1.fffffffffffffp-2, value)));
}

SYSM_INLINE Integer to_int(Integer value, Line /*line*/) { return value; }
SYSM_INLINE Real to_real(Integer value, Line /*line*/) { return static_cast<Real>(value); }
SYSM_INLINE Real to_real(Real value, Line /*line*/) { return value; }

SYSM_INLINE Integer to_int(Real value, Line line) {
    if (SYSM_RARELY(value < -0x1p63 || value >= 0x1p63)) fail(Ending::error, line, "`int` overflows 64 bits");
    return static_cast<Integer>(value);
}

} // namespace sysm
