// What the built-in functions on strings need of the C library.
#pragma once

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "trace.hpp"

namespace sysm {

inline Digits digits(Real real) {
    char shortest[32] = {};
    std::to_chars(shortest, shortest + sizeof shortest - 1, __builtin_fabs(real), std::chars_format::scientific);
    char* const mark = std::strchr(shortest, 'e');
    const long exponent = std::strtol(mark + 1, nullptr, 10);
    *mark = '\0';
    const char* const fraction = shortest[1] == '.' ? shortest + 2 : "";
    const auto more = static_cast<long>(std::strlen(fraction));
    const char* const sign = real < 0 ? "-" : "";
    char text[64];
    int size = 0;
    if (exponent < -5 || exponent >= 16) {
        size = std::snprintf(text, sizeof text, "%s%se%ld", sign, shortest, exponent);
    } else if (exponent < 0) {
        size = std::snprintf(text, sizeof text, "%s0.%.*s%c%s", sign, static_cast<int>(-exponent - 1), "0000",
                             *shortest, fraction);
    } else {
        const int zeros = static_cast<int>(exponent > more ? exponent - more : 0);
        size = std::snprintf(text, sizeof text, "%s%c%.*s%.*s.%s", sign, *shortest, static_cast<int>(exponent),
                             fraction, zeros, "000000000000000", exponent < more ? fraction + exponent : "0");
    }
    Digits digits{{}, sizeof digits.bytes - static_cast<std::size_t>(size)};
    std::memcpy(digits.bytes + digits.start, text, sizeof digits.bytes - digits.start);
    return digits;
}

inline Integer to_int(const Chars& text, Line line) {
    Integer integer = 0;
    const char* const end = text.data() + text.size();
    const std::from_chars_result read = std::from_chars(text.data(), end, integer);
    if (read.ec != std::errc() || read.ptr != end) no_number("an integer of 64 bits", text, line);
    return integer;
}

inline Real to_real(const Chars& text, Line line) {
    const Text ended = join(Text(text, line), Chars("\0"), line);
    const char* next = ended.data();
    const auto takes = [&](const char* letters) {
        const bool is_next = *next != '\0' && std::strchr(letters, *next) != nullptr;
        next += is_next ? 1 : 0;
        return is_next;
    };
    const auto takes_digits = [&](const char* signs) {
        takes(signs);
        const std::size_t count = std::strspn(next, "0123456789");
        next += count;
        return count != 0;
    };
    const bool is_number =
        takes_digits("-") && (!takes(".") || takes_digits("")) && (!takes("eE") || takes_digits("+-"));
    const Real real = std::strtod(ended.data(), nullptr);
    if (!is_number || next != ended.data() + text.size() || !is_finite(real))
        no_number("a real of 64 bits", text, line);
    return real;
}

inline std::size_t search(const Chars& text, std::size_t from, const Chars& part) {
    const auto offset = [&](const void* found) {
        return found == nullptr ? SIZE_MAX : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
    };
    if (part.size() == 0) return from;
    // `memmem` takes linear time, but first fills a table.
    if (part.size() > 16) return offset(memmem(text.data() + from, text.size() - from, part.data(), part.size()));
    for (; from + part.size() <= text.size(); ++from) {
        from = offset(std::memchr(text.data() + from, *part.data(), text.size() - part.size() + 1 - from));
        if (from == SIZE_MAX || std::memcmp(text.data() + from, part.data(), part.size()) == 0) return from;
    }
    return SIZE_MAX;
}

} // namespace sysm
