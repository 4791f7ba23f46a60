// Equality, order and hashing of values by their structure. Dicts and tagged values add overloads of their own.
#pragma once

#include "box.hpp"
#include "list.hpp"
#include "narrow.hpp"
#include "real.hpp"
#include "text.hpp"

namespace sysm {

// A program's record has `function()` and `each_field`, and `same_fields` if it is ever compared.
template <class T, class = void> constexpr bool is_record = false;
template <class T> constexpr bool is_record<T, std::void_t<decltype(T().function())>> = true;

template <class T> SYSM_INLINE bool same(const T& one, const T& other) {
    if constexpr (is_record<T>) {
        return T::same_fields(one, other);
    } else {
        return one == other;
    }
}

template <class T> bool same(const Box<T>& one, const Box<T>& other) { return &*one == &*other || same(*one, *other); }

template <class T> bool same(const List<T>& one, const List<T>& other) {
    if (one.len() != other.len()) return false;
    for (Integer index = 0; index < one.len(); ++index) {
        if (!same(one.begin()[index], other.begin()[index])) return false;
    }
    return true;
}

// An operand of `==`, which may not be a function.
template <class T> const T& comparable(const T& value, const char* sign, Line line) {
    if (SYSM_RARELY(value.function() != 0)) fail(Ending::error, line, "`%s` can't compare functions", sign);
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is used within the same expression.
    return value;
}

template <class T> const T& comparable(const Box<T>& box, const char* sign, Line line) {
    return comparable(*box, sign, line);
}

[[noreturn]] SYSM_COLD void no_order(const char* sign, Line line) {
    fail(Ending::error, line, "`%s` needs the first elements that differ to be numbers, strings or lists of one kind",
         sign);
}

// Negative, zero or positive. Values of a kind that has no order must be equal.
template <class T> SYSM_INLINE int order(const T& one, const T& other, const char* sign, Line line) {
    if constexpr (std::is_base_of_v<Chars, T>) {
        return one.order(other);
    } else if constexpr (std::is_enum_v<T>) {
        return spelling(one).order(spelling(other));
    } else if constexpr (std::is_convertible_v<T, Real> && !std::is_same_v<T, bool>) {
        return static_cast<int>(one > other) - static_cast<int>(one < other);
    } else {
        if (!same(one, other)) no_order(sign, line);
        return 0;
    }
}

template <class T> int order(const List<T>& one, const List<T>& other, const char* sign, Line line) {
    for (Integer index = 0; index < one.len() && index < other.len(); ++index) {
        if (const int found = order(one.begin()[index], other.begin()[index], sign, line)) return found;
    }
    return order(one.len(), other.len(), sign, line);
}

template <class T, class Sought> Integer find(const List<T>& list, const Sought& sought) {
    for (const T& element : list) {
        if (same(static_cast<const Sought&>(element), sought)) return &element - list.begin();
    }
    return -1;
}

// Mixes `value` into `state`.
template <class T> SYSM_INLINE Word hash(Word state, const T& value) {
    if constexpr (is_record<T>) {
        T::each_field(value, [&](const char* /*name*/, const auto& field) { state = hash(state, field); });
        return state;
    } else if constexpr (std::is_base_of_v<Chars, T>) {
        return value.hash(state);
    } else if constexpr (std::is_same_v<T, Real>) {
        // Zero has two spellings.
        return mix(state, __builtin_bit_cast(Word, value + 0.0));
    } else {
        return mix(state, static_cast<Word>(static_cast<Integer>(value)));
    }
}

template <class T> Word hash(Word state, const Box<T>& box) { return hash(state, *box); }

template <class T> Word hash(Word state, const List<T>& list) {
    for (const T& element : list) state = hash(state, element);
    return hash(state, list.len());
}

} // namespace sysm
