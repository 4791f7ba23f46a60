// Strings. One of up to 15 bytes lies in two words, and is compared and joined there.
#pragma once

#include "utf8.hpp"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "short strings are shifted as little-endian words");

namespace sysm {

// UTF-8 that is only read.
//
// A short one has its bytes, then zeros, and its size in the last byte. A long one has a pointer, its size in the low
// half of the second word, and in the high half a flag and the number of bytes that continue a character.
class Chars {
  public:
    Chars() = default;

    template <std::size_t N> SYSM_INLINE explicit Chars(const char (&literal)[N], std::uint64_t continuations = 0)
        : Chars(literal, N - 1, continuations) {}

    SYSM_INLINE Chars(const char* bytes, std::size_t size, std::uint64_t continuations) {
        if (size > largest_short) {
            point_to(bytes, size, continuations);
        } else {
            std::uint64_t words[2] = {};
            // The remainder changes nothing, but keeps GCC from warning of an overflow when it does not optimise.
            __builtin_memcpy(words, bytes, size % sizeof words);
            head_ = words[0];
            tail_ = words[1] | std::uint64_t{size} << 56;
        }
    }

    static Chars of(const char* bytes, std::size_t size, bool is_ascii) {
        std::uint64_t continuations = 0;
        if (!is_ascii && size > largest_short) {
            for (std::size_t index = 0; index != size; ++index) continuations += continues(bytes[index]) ? 1U : 0U;
        }
        return {bytes, size, continuations};
    }

    // Likewise, where 16 bytes can be read whatever the size.
    SYSM_INLINE static Chars padded(const char* bytes, std::size_t size, bool is_ascii) {
        if (size > largest_short) return of(bytes, size, is_ascii);
        static constexpr char masks[] =
            "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
        const char* const mask = masks + largest_short - size;
        Chars text;
        text.head_ = word_at(bytes) & word_at(mask);
        text.tail_ = (word_at(bytes + 8) & word_at(mask + 8)) | std::uint64_t{size} << 56;
        return text;
    }

    SYSM_INLINE static Chars numbered(std::uint32_t code) {
        Chars text;
        std::uint64_t size = 1;
        for (std::uint32_t room = 0x7f; code > room; room = 0x7fU >> ++size) {
            text.head_ = text.head_ << 8 | 0x80 | (code & 0x3f);
            code >>= 6;
        }
        text.head_ = text.head_ << 8 | code | (size == 1 ? 0 : 0xff00U >> size & 0xff);
        text.tail_ = size << 56;
        return text;
    }

    SYSM_INLINE static Chars first_of(const char* bytes) { return numbered(code_at(bytes)); }

    [[nodiscard]] const char* data() const { return is_long() ? pointer() : reinterpret_cast<const char*>(this); }
    [[nodiscard]] std::size_t size() const { return is_long() ? static_cast<std::uint32_t>(tail_) : tail_ >> 56; }
    [[nodiscard]] Integer len() const { return static_cast<Integer>(size() - continuations()); }

    [[nodiscard]] bool is_ascii() const { return continuations() == 0; }

    // The offset of the character at `index`, which may be the length.
    [[nodiscard]] SYSM_INLINE std::size_t offset(Integer index) const {
        return is_ascii() ? static_cast<std::size_t>(index) : walk(*this, static_cast<std::size_t>(index));
    }

    // Negative, zero or positive.
    [[nodiscard]] SYSM_INLINE int order(const Chars& other) const {
        if (is_long() || other.is_long()) return order_long(*this, other);
        // The size comes last, and so puts a string before the same one with a zero after it.
        const bool by_head = head_ != other.head_;
        const std::uint64_t one = __builtin_bswap64(by_head ? head_ : tail_);
        const std::uint64_t two = __builtin_bswap64(by_head ? other.head_ : other.tail_);
        return static_cast<int>(one > two) - static_cast<int>(one < two);
    }

    [[nodiscard]] SYSM_INLINE Word hash(Word state) const {
        if (!is_long()) return mix(mix(state, head_), tail_);
        for (std::size_t start = 0; start + 8 < size(); start += 8) state = mix(state, word_at(pointer() + start));
        return mix(mix(state, word_at(pointer() + size() - 8)), tail_);
    }

    SYSM_INLINE bool operator==(const Chars& other) const {
        if (tail_ != other.tail_) return false;
        return is_long() ? __builtin_memcmp(pointer(), other.pointer(), size()) == 0 : head_ == other.head_;
    }

    SYSM_INLINE bool operator!=(const Chars& other) const { return !(*this == other); }

  private:
    friend class Text;

    static constexpr std::size_t largest_short = 15;
    static constexpr std::uint64_t long_flag = std::uint64_t{1} << 63;

    [[nodiscard]] bool is_long() const { return (tail_ & long_flag) != 0; }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the word holds bytes or a pointer.
    [[nodiscard]] char* pointer() const { return reinterpret_cast<char*>(static_cast<std::uintptr_t>(head_)); }

    SYSM_INLINE static std::uint64_t word_at(const char* bytes) {
        std::uint64_t word = 0;
        __builtin_memcpy(&word, bytes, sizeof word);
        return word;
    }

    [[gnu::noinline]] static int order_long(Chars one, Chars other) {
        const int found =
            __builtin_memcmp(one.data(), other.data(), one.size() < other.size() ? one.size() : other.size());
        return found != 0 ? found
                          : static_cast<int>(one.size() > other.size()) - static_cast<int>(one.size() < other.size());
    }

    [[gnu::noinline]] static std::size_t walk(Chars text, std::size_t index) {
        if (text.is_long()) return Bookmark::of(text.data()).offset(text.data(), text.size(), index);
        std::size_t offset = 0;
        for (; index != 0; --index) offset += width(text.data()[offset]);
        return offset;
    }

    void point_to(const char* bytes, std::uint64_t size, std::uint64_t continuations) {
        head_ = reinterpret_cast<std::uintptr_t>(bytes);
        tail_ = long_flag | continuations << 32 | size;
    }

    [[nodiscard]] std::uint64_t continuations() const {
        constexpr std::uint64_t high_bits = 0x8080808080808080;
        if (is_long()) return (tail_ ^ long_flag) >> 32;
        if (!SYSM_RARELY(((head_ | tail_) & high_bits) != 0)) return 0;
        const auto count = [](std::uint64_t word) { return __builtin_popcountll(word & ~(word << 1) & high_bits); };
        return static_cast<std::uint64_t>(count(head_)) + static_cast<std::uint64_t>(count(tail_));
    }

    std::uint64_t head_ = 0;
    std::uint64_t tail_ = 0;
};

// A string that owns its bytes. Those of a long one follow a word with the size of their block.
class Text : public Chars {
  public:
    Text() = default;

    SYSM_INLINE Text(const Chars& source, Line line) : Chars(source) {
        if (is_long()) point_to(duplicate(source, line), source.size(), source.continuations());
    }

    SYSM_INLINE Text(const Text& source) : Text(source, 0) {}
    SYSM_INLINE Text(Text&& source) noexcept : Chars(source) { source.head_ = source.tail_ = 0; }

    SYSM_INLINE Text& operator=(Text source) noexcept {
        const Chars old = *this;
        Chars::operator=(source);
        source.Chars::operator=(old);
        return *this;
    }

    SYSM_INLINE ~Text() {
        if (is_long()) discard(pointer());
    }

    // `more` may be this string.
    SYSM_INLINE void append(Chars more, Line line) {
        const std::size_t size = this->size();
        if (!more.is_long() && size + more.size() <= largest_short) {
            shift_in(more, size);
        } else if (!more.is_long() && is_long() && header + size + sizeof more <= block_size(pointer())) {
            __builtin_memcpy(pointer() + size, &more, sizeof more);
            tail_ += more.continuations() << 32 | more.size();
        } else {
            Chars::operator=(joined(*this, more, line));
        }
    }

  private:
    static constexpr std::size_t header = sizeof(std::size_t);
    static constexpr std::size_t largest = INT32_MAX;

    static std::size_t block_size(const char* bytes) {
        std::size_t size = 0;
        __builtin_memcpy(&size, bytes - header, header);
        return size;
    }

    static char* label(void* block, std::size_t size) {
        __builtin_memcpy(block, &size, header);
        return static_cast<char*>(block) + header;
    }

    [[gnu::noinline]] static void discard(char* bytes) {
        Bookmark::of(bytes).forget(bytes);
        release(bytes - header, block_size(bytes));
    }

    [[gnu::noinline]] static char* duplicate(Chars source, Line line) {
        const std::size_t wanted = granules(header + source.size()) * granule;
        char* const bytes = label(allocate(wanted, line), wanted);
        __builtin_memcpy(bytes, source.data(), source.size());
        return bytes;
    }

    SYSM_INLINE void shift_in(Chars more, std::size_t size) {
        const std::size_t bits = size * 8;
        const std::uint64_t high = more.tail_ << 8 >> 8;
        if (bits < 64) {
            head_ |= more.head_ << bits;
            tail_ |= high << bits | more.head_ >> 1 >> (63 - bits);
        } else {
            tail_ |= more.head_ << (bits - 64);
        }
        tail_ += more.tail_ - high;
    }

    // Takes over the block of `owned`. Passing words, not `this`, lets a string stay in registers.
    [[gnu::noinline]] static Chars joined(Chars owned, Chars more, Line line) {
        const std::size_t size = owned.size() + more.size();
        if (size > largest) fail_no_memory(line);
        char* bytes = owned.is_long() ? owned.pointer() : nullptr;
        const bool is_doubled = more.data() == bytes;
        const std::size_t held = owned.is_long() ? block_size(bytes) : 0;
        if (header + size + sizeof more > held) {
            const std::size_t wanted = granules(header + size + (owned.size() / 2) + (2 * sizeof more)) * granule;
            Bookmark::of(bytes).forget(bytes);
            bytes = label(grow(held == 0 ? nullptr : bytes - header, held, wanted, line), wanted);
            if (held == 0) __builtin_memcpy(bytes, &owned, sizeof owned);
        }
        __builtin_memcpy(bytes + owned.size(), is_doubled ? bytes : more.data(), more.size());
        Chars result;
        result.point_to(bytes, size, owned.continuations() + more.continuations());
        return result;
    }
};

SYSM_INLINE Chars view(const Chars& text) { return text; }

SYSM_INLINE Text join(Text left, const Chars& right, Line line) {
    left.append(right, line);
    return left;
}

} // namespace sysm
