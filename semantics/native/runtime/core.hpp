// Faults, the depth of calls, and checked arithmetic.
//
// The headers that come before a program include little, so that few of its names can meet a macro.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#ifndef SYSM_INLINE
#define SYSM_INLINE [[gnu::always_inline]] inline
#endif
// A hosted program runs as several peers, which may be threads. See the folder `hosted`.
#ifdef SYSM_HOSTED
#define SYSM_PER_PEER thread_local
#else
#define SYSM_PER_PEER
#endif
#define SYSM_COLD [[gnu::cold, gnu::noinline]] inline
#define SYSM_PRAGMA(text) _Pragma(#text)
#define SYSM_UNROLLED(rounds) SYSM_PRAGMA(GCC unroll rounds)
#define SYSM_RARELY(condition) __builtin_expect(static_cast<long>(condition), 0)
// For code that runs once, or is too long to optimise in good time.
#ifdef __clang__
#define SYSM_UNOPTIMISED [[clang::optnone]]
#else
#define SYSM_UNOPTIMISED [[gnu::optimize("O0"), gnu::noinline]]
#endif

namespace sysm {

using Integer = std::int64_t;
using Word = std::uint64_t;
// A line of the .sysm file, or 0 if none is known.
using Line = std::uint32_t;

enum class Ending : std::uint8_t { hole, error, limit };

struct Fault {
    Ending ending;
    Line line;
    char message[1016];
};

// Ends the run. In a program that defers faults, it throws a `Fault`.
[[noreturn, gnu::cold, gnu::format(printf, 3, 4)]] inline void fail(Ending ending, Line line, const char* format, ...);
[[noreturn, gnu::cold]] inline void fail_too_deep(Line line);

// How many more calls may nest. Only the functions that can lead to a recursion are given one.
class Depth {
  public:
    explicit Depth(std::uint64_t left) : left_(left) {}

    [[nodiscard]] SYSM_INLINE Depth deeper(Line line) const {
        if (SYSM_RARELY(left_ == 0)) fail_too_deep(line);
        return Depth(left_ - 1);
    }

  private:
    std::uint64_t left_;
};

// A move that is complete before its result is assigned, so that `x = take(x.part)` is safe.
template <class T> SYSM_INLINE T take(T& source) { return static_cast<T&&>(source); }

// Stands where a `T` is wanted from an operation that always fails.
template <class T, class Failed> T never(const Failed& /*failed*/) { __builtin_trap(); }

// The operands aren't shown, since keeping them costs a register in every operation.
[[noreturn]] SYSM_COLD void overflow(Line line, char sign) {
    fail(Ending::error, line, "`%c` overflows 64 bits", sign);
}

[[noreturn]] SYSM_COLD void by_zero(Line line, char sign) {
    fail(Ending::error, line, "`%c` makes a division by zero", sign);
}

[[noreturn]] SYSM_COLD void no_field(const char* name, Line line) {
    fail(Ending::error, line, "there is no field `%s`", name);
}

[[noreturn]] SYSM_COLD void wrong_arity(int wanted, int given, Line line) {
    fail(Ending::error, line, "this function takes %d argument%s, not %d", wanted, wanted == 1 ? "" : "s", given);
}

// `wanted` is -1 for a record.
SYSM_INLINE void expect_arity(int wanted, int given, Line line) {
    if (SYSM_RARELY(wanted < 0)) fail(Ending::error, line, "a call needs a function, not a record");
    if (SYSM_RARELY(wanted != given)) wrong_arity(wanted, given, line);
}

template <class T> SYSM_INLINE T& present(T& field, bool is_present, const char* name, Line line) {
    if (SYSM_RARELY(!is_present)) no_field(name, line);
    return field;
}

// A step of a hash.
SYSM_INLINE Word mix(Word state, Word word) {
    __extension__ const unsigned __int128 product = static_cast<unsigned __int128>(state ^ word) * 0x9e3779b97f4a7c15;
    return static_cast<Word>(product >> 64) ^ static_cast<Word>(product);
}

// Begins each round of a `while`. C++ may assume that a loop without effects ends.
SYSM_INLINE void tick() { __asm__ volatile(""); }

SYSM_INLINE Integer add(Integer left, Integer right, Line line) {
    Integer result = 0;
    if (SYSM_RARELY(__builtin_add_overflow(left, right, &result))) overflow(line, '+');
    return result;
}

SYSM_INLINE Integer subtract(Integer left, Integer right, Line line) {
    Integer result = 0;
    if (SYSM_RARELY(__builtin_sub_overflow(left, right, &result))) overflow(line, '-');
    return result;
}

SYSM_INLINE Integer multiply(Integer left, Integer right, Line line) {
    Integer result = 0;
    if (SYSM_RARELY(__builtin_mul_overflow(left, right, &result))) overflow(line, '*');
    return result;
}

SYSM_INLINE Integer negate(Integer value, Line line) { return subtract(0, value, line); }

SYSM_INLINE Integer divide(Integer left, Integer right, Line line) {
    if (SYSM_RARELY(right == 0)) by_zero(line, '/');
    if (SYSM_RARELY(right == -1 && left == INT64_MIN)) overflow(line, '/');
    return left / right;
}

// Whether `left % right` is an index that wraps around at most once, and so needs no division. No run is likely to mix
// those with others in one place, and a constant divisor needs no division anyway.
SYSM_INLINE bool wraps_once(Integer left, Integer right) {
    return __builtin_constant_p(right) == 0 && right > 0 && left >= 0 && left - right < right;
}

SYSM_INLINE Integer remainder(Integer left, Integer right, Line line) {
    if (wraps_once(left, right)) return left < right ? left : left - right;
    if (SYSM_RARELY(right == 0)) by_zero(line, '%');
    // The smallest integer modulo -1 is 0, which fits although the quotient doesn't.
    return SYSM_RARELY(right == -1) ? 0 : left % right;
}

} // namespace sysm
