// The built-in functions on strings.
#pragma once

#include "list.hpp"
#include "real.hpp"
#include "text.hpp"

namespace sysm {

// A number as the trace prints it.
struct Digits {
    [[nodiscard]] Chars chars() const { return {bytes + start, sizeof bytes - start, 0}; }

    char bytes[32];
    std::size_t start;
};

inline Digits digits(Integer integer) {
    Digits digits{{}, sizeof digits.bytes};
    auto rest = static_cast<Word>(integer);
    if (integer < 0) rest = 0 - rest;
    do {
        digits.bytes[--digits.start] = static_cast<char>('0' + (rest % 10));
        rest /= 10;
    } while (rest != 0);
    if (integer < 0) digits.bytes[--digits.start] = '-';
    return digits;
}

// These need the C library, and so are defined after the program.
inline Digits digits(Real real);
inline Integer to_int(const Chars& text, Line line);
inline Real to_real(const Chars& text, Line line);
// The offset of `part` at or after the byte `from`, or SIZE_MAX.
inline std::size_t search(const Chars& text, std::size_t from, const Chars& part);

inline Text to_text(Integer integer, Line line) { return {digits(integer).chars(), line}; }
inline Text to_text(Real real, Line line) { return {digits(real).chars(), line}; }
inline Text to_text(bool boolean, Line line) { return {boolean ? Chars("true") : Chars("false"), line}; }
inline Text to_text(const Chars& text, Line line) { return {text, line}; }

// The bytes of `text` from `start` up to `end`.
inline Text between(const Chars& text, std::size_t start, std::size_t end, Line line) {
    return {Chars::of(text.data() + start, end - start, text.is_ascii()), line};
}

inline Text slice(const Chars& text, Integer start, Integer end, Line line) {
    expect_slice(start, end, text.len(), line);
    const std::size_t first = text.offset(start);
    return between(text, first, text.offset(end), line);
}

inline Integer find(const Chars& text, const Chars& part) {
    const std::size_t found = search(text, 0, part);
    return found == SIZE_MAX ? -1 : Chars::of(text.data(), found, text.is_ascii()).len();
}

// An `Element` is a string, or a tagged value.
template <class Element> List<Element> split(const Chars& text, const Chars& separator, Line line) {
    List<Element> pieces;
    if (separator.size() == 0) {
        pieces.expect(text.len(), line);
        for (std::size_t start = 0; start != text.size();) {
            const Chars character = Chars::first_of(text.data() + start);
            pieces.append(Element(Text(character, line)), line);
            start += character.size();
        }
        return pieces;
    }
    for (std::size_t start = 0;;) {
        const std::size_t end = search(text, start, separator);
        pieces.append(Element(between(text, start, end == SIZE_MAX ? text.size() : end, line)), line);
        if (end == SIZE_MAX) return pieces;
        start = end + separator.size();
    }
}

inline Integer ord(const Chars& text, Line line) {
    if (SYSM_RARELY(text.len() != 1)) fail(Ending::error, line, "`ord` needs a string of one character");
    return code_at(text.data());
}

inline Text chr(Integer code, Line line) {
    if (SYSM_RARELY(code < 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))) {
        fail(Ending::error, line, "no character has the number %lld", static_cast<long long>(code));
    }
    return {Chars::numbered(static_cast<std::uint32_t>(code)), line};
}

// The characters with 256 numbers in a row, as strings that are never freed.
inline SYSM_PER_PEER Text* character_pages[0x1100];

SYSM_COLD Text* make_character_page(std::uint32_t number) {
    auto* const page = static_cast<Text*>(allocate_for_good(256 * sizeof(Text)));
    for (std::uint32_t low = 0; low != 256; ++low) new (page + low) Text(Chars::numbered(number << 8 | low), 0);
    return character_pages[number] = page;
}

// It gives a reference, so that a character can be used as an element of a list is.
SYSM_INLINE const Text& character(const Chars& text, Integer index, Line line) {
    if (SYSM_RARELY(static_cast<Word>(index) >= static_cast<Word>(text.len()))) {
        bad_index(index, "string", text.len(), line);
    }
    const std::uint32_t code = code_at(text.data() + text.offset(index));
    const Text* const page = character_pages[code >> 8];
    return (SYSM_RARELY(page == nullptr) ? make_character_page(code >> 8) : page)[code & 0xff];
}

} // namespace sysm
