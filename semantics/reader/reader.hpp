// Reads a value in the form that the trace prints. The machine and compiled programs share it, so it needs no library.
#pragma once

// NOLINTBEGIN(modernize-deprecated-headers): these come with the compiler, and not with the C++ library.
#include <stddef.h>
#include <stdint.h>
// NOLINTEND(modernize-deprecated-headers)

namespace sysm::reader {

enum class Shallow : uint8_t { integer, boolean, string, list, real };

// Makes the value. A place starts as an empty record, and is complete before its parent is touched again.
struct Builder {
    // It comes before any element or field. For a string, `number` is the size of `bytes`. So it is for a real, whose
    // bytes are its literal with a zero after it. Gives false for a real that is too large.
    bool (*set)(void* place, Shallow shallow, int64_t number, const char* bytes);
    void* (*add_element)(void* place);
    // Gives null if `place` has that field.
    void* (*add_field)(void* place, const char* name);
};

struct Mistake {
    // Counted from 1. It is 0 if there is no mistake.
    size_t character;
    // The message, in pieces.
    const char* words[3];
};

inline bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

inline size_t count_characters(const char* next, const char* end) {
    size_t count = 0;
    for (; next != end; ++next) count += is_continuation(*next) ? 0 : 1;
    return count;
}

class Reader {
  public:
    // `scratch` has room for `size + 1` bytes. The names and strings given to `builder` lie there, and stay.
    Reader(const char* text, size_t size, char* scratch, const Builder& builder)
        : start_(text), end_(text + size), next_(text), scratch_(scratch), builder_(builder) {}

    Mistake read(void* place) {
        if (check_encoding() && value(place)) {
            skip_space();
            if (next_ != end_) fail("expected the end of the value");
        }
        return mistake_;
    }

  private:
    // A size of 0 stands for bytes that aren't UTF-8.
    struct Character {
        uint32_t code;
        int size;
    };

    static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
    static bool is_surrogate(uint32_t code) { return code >= 0xd800 && code <= 0xdfff; }

    static bool is_space(uint32_t code) {
        return (code >= '\t' && code <= '\r') || code == ' ' || code == 0x85 || code == 0xa0 || code == 0x1680 ||
               (code >= 0x2000 && code <= 0x200a) || code == 0x2028 || code == 0x2029 || code == 0x202f ||
               code == 0x205f || code == 0x3000;
    }

    // Where `byte` is in `choices`, or -1.
    static int position(const char* choices, char byte) {
        for (int index = 0; choices[index] != '\0'; ++index) {
            if (choices[index] == byte) return index;
        }
        return -1;
    }

    static int size_in_utf8(uint32_t code) {
        if (code < 0x800) return code < 0x80 ? 1 : 2;
        return code < 0x10000 ? 3 : 4;
    }

    // The mistake is at `next_`.
    bool fail(const char* first, const char* second = "", const char* third = "") {
        mistake_ = {count_characters(start_, next_) + 1, {first, second, third}};
        return false;
    }

    [[nodiscard]] Character decode(const char* bytes) const {
        const uint32_t lead = static_cast<unsigned char>(*bytes);
        if (lead < 0x80) return {lead, 1};
        int size = 0;
        while ((lead & (0x80U >> size)) != 0) ++size;
        if (size == 1 || size > 4 || size > end_ - bytes) return {};
        uint32_t code = lead & (0x7fU >> size);
        for (int index = 1; index < size; ++index) {
            if (!is_continuation(bytes[index])) return {};
            code = code << 6 | (static_cast<unsigned char>(bytes[index]) & 0x3fU);
        }
        return {code, size == size_in_utf8(code) && code <= 0x10ffff && !is_surrogate(code) ? size : 0};
    }

    void encode(uint32_t code) {
        const int size = size_in_utf8(code);
        int shift = 6 * (size - 1);
        *scratch_++ = static_cast<char>(size == 1 ? code : 0xf00U >> size | code >> shift);
        for (shift -= 6; shift >= 0; shift -= 6) *scratch_++ = static_cast<char>(0x80 | (code >> shift & 0x3f));
    }

    bool check_encoding() {
        for (; next_ != end_; next_ += decode(next_).size) {
            if (decode(next_).size == 0) return fail("this isn't valid UTF-8");
        }
        next_ = start_;
        return true;
    }

    void skip_space() {
        while (next_ != end_ && is_space(decode(next_).code)) next_ += decode(next_).size;
    }

    bool is_next(char sign) {
        skip_space();
        return next_ != end_ && *next_ == sign;
    }

    bool eat(char sign) {
        if (!is_next(sign)) return false;
        ++next_;
        return true;
    }

    // The end of the text up to the next space or punctuation, which is not consumed.
    const char* word() {
        skip_space();
        const char* end = next_;
        while (end != end_ && !is_space(decode(end).code) && position("[]{},=\"", *end) < 0) end += decode(end).size;
        return end;
    }

    bool is_word(const char* end, const char* spelling) const {
        const char* byte = next_;
        for (; byte != end && *spelling != '\0' && *byte == *spelling; ++byte) ++spelling;
        return byte == end && *spelling == '\0';
    }

    bool value(void* place) { return shallow(place) && (!eat('{') || items(place, "}")); }

    bool shallow(void* place) {
        if (is_next('{')) return true;
        if (is_next('"')) return string(place);
        if (eat('[')) {
            builder_.set(place, Shallow::list, 0, nullptr);
            return items(place, "]");
        }
        const char* const end = word();
        if (is_word(end, "<fn>") || is_word(end, "fn") || is_word(end, "null")) {
            return fail("an input can't hold a function or a hole");
        }
        if (is_word(end, "true") || is_word(end, "false")) {
            builder_.set(place, Shallow::boolean, *next_ == 't' ? 1 : 0, nullptr);
        } else if (!number(place, end)) {
            return false;
        }
        next_ = end;
        return true;
    }

    // Gives false if there are none.
    static bool skip_digits(const char*& rest, const char* end) {
        const char* const start = rest;
        while (rest != end && is_digit(*rest)) ++rest;
        return rest != start;
    }

    static bool skip_one_of(const char* choices, const char*& rest, const char* end) {
        if (rest == end || position(choices, *rest) < 0) return false;
        ++rest;
        return true;
    }

    bool number(void* place, const char* end) {
        const char* rest = next_;
        skip_one_of("-", rest, end);
        bool is_number = skip_digits(rest, end);
        if (is_number && rest == end) return integer(place, end);
        if (skip_one_of(".", rest, end)) is_number = is_number && skip_digits(rest, end);
        if (skip_one_of("eE", rest, end)) {
            skip_one_of("+-", rest, end);
            is_number = is_number && skip_digits(rest, end);
        }
        if (is_number && rest == end) return real(place, end);
        return fail(R"(expected a value such as 7, true, "text", [1, 2] or {a = 1})",
                    end == next_ ? "" : R"(; a string needs quotes, which a shell keeps in name='"some text"')");
    }

    bool integer(void* place, const char* end) {
        const bool is_negative = *next_ == '-';
        int64_t number = 0;
        for (const char* digit = is_negative ? next_ + 1 : next_; digit != end; ++digit) {
            if (__builtin_mul_overflow(number, 10, &number) ||
                __builtin_add_overflow(number, is_negative ? '0' - *digit : *digit - '0', &number)) {
                return fail("this integer doesn't fit 64 bits");
            }
        }
        builder_.set(place, Shallow::integer, number, nullptr);
        return true;
    }

    // The literal is only needed during the call, so its room is used again.
    bool real(void* place, const char* end) {
        const int64_t size = end - next_;
        for (int64_t index = 0; index != size; ++index) scratch_[index] = next_[index];
        scratch_[size] = '\0';
        return builder_.set(place, Shallow::real, size, scratch_) || fail("this real doesn't fit 64 bits");
    }

    bool string(void* place) {
        const char* closing = next_ + 1;
        for (bool is_escaped = false; closing != end_ && (is_escaped || *closing != '"'); ++closing) {
            is_escaped = *closing == '\\' && !is_escaped;
        }
        if (closing == end_) return fail("this string is never closed");
        const char* const bytes = scratch_;
        for (const char* rest = next_ + 1; rest != closing;) {
            const char byte = *rest++;
            // JSON forbids a raw tab, but editors put them in strings.
            if (byte == '\\' ? !unescape(rest) : static_cast<unsigned char>(byte) < ' ' && byte != '\t') {
                return fail("this string has a control character or an escape that JSON lacks");
            }
            if (byte != '\\') *scratch_++ = byte;
        }
        builder_.set(place, Shallow::string, scratch_ - bytes, bytes);
        next_ = closing + 1;
        return true;
    }

    // `rest` follows a backslash. The closing quote stops it from running off the text.
    bool unescape(const char*& rest) {
        if (const int index = position("\"\\/bfnrt", *rest); index >= 0) {
            *scratch_++ = "\"\\/\b\f\n\r\t"[index];
            ++rest;
            return true;
        }
        uint32_t code = 0;
        if (!code_unit(rest, code)) return false;
        if (is_surrogate(code)) {
            uint32_t low = 0;
            if (code >= 0xdc00 || *rest != '\\') return false;
            ++rest;
            if (!code_unit(rest, low) || low < 0xdc00 || low > 0xdfff) return false;
            code = 0x10000 + ((code - 0xd800) << 10 | (low - 0xdc00));
        }
        encode(code);
        return true;
    }

    static bool code_unit(const char*& rest, uint32_t& code) {
        if (*rest++ != 'u') return false;
        for (int count = 0; count < 4; ++count) {
            const int digit = position("0123456789abcdef0123456789ABCDEF", *rest++);
            if (digit < 0) return false;
            code = code << 4 | static_cast<uint32_t>(digit % 16);
        }
        return true;
    }

    bool dependent(void* place) {
        const char* const end = word();
        const char* const name = scratch_;
        bool is_name = end != next_ && !is_digit(*next_);
        for (const char* rest = next_; rest != end; ++rest) {
            const int lower = static_cast<unsigned char>(*rest) | ('a' ^ 'A');
            is_name = is_name && (lower >= 0x80 || (lower >= 'a' && lower <= 'z') || is_digit(*rest) || *rest == '_');
            *scratch_++ = *rest;
        }
        *scratch_++ = '\0';
        if (!is_name) return fail("expected a field name");
        void* const field = builder_.add_field(place, name);
        if (field == nullptr) return fail("the field `", name, "` is given twice");
        next_ = end;
        return eat('=') ? value(field) : fail("expected `=`");
    }

    // The items after an opening bracket, and the closing one.
    bool items(void* place, const char* close) {
        if (++depth_ > 256) return fail("the value is nested past the limit of 256 levels");
        while (!eat(*close)) {
            if (!(*close == ']' ? value(builder_.add_element(place)) : dependent(place))) return false;
            if (!eat(',') && !is_next(*close)) return fail("expected `,` or `", close, "`");
        }
        --depth_;
        return true;
    }

    const char* start_;
    const char* end_;
    const char* next_;
    char* scratch_;
    Builder builder_;
    int depth_ = 0;
    Mistake mistake_ = {};
};

} // namespace sysm::reader
