// Finding the characters in UTF-8.
#pragma once

#include "memory.hpp"

namespace sysm {

SYSM_INLINE bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// How many bytes the character has that starts with this one.
SYSM_INLINE std::size_t width(char first) {
    return first >> 7 == 0 ? 1 : static_cast<std::size_t>(__builtin_clz(~(static_cast<unsigned>(first) << 24)));
}

SYSM_INLINE std::uint32_t code_at(const char* bytes) {
    const std::size_t size = width(*bytes);
    std::uint32_t code = static_cast<unsigned char>(*bytes) & (size == 1 ? 0x7fU : 0x7fU >> size);
    for (std::size_t index = 1; index != size; ++index)
        code = code << 6 | (static_cast<unsigned char>(bytes[index]) & 0x3fU);
    return code;
}

// What has been learnt of where the characters of a long string lie, so that an index takes constant time.
class Bookmark {
  public:
    // Strings share a few, and so take turns.
    static Bookmark& of(const char* bytes) {
        static SYSM_PER_PEER Bookmark all[256];
        return all[mix(0, reinterpret_cast<std::uintptr_t>(bytes)) >> 56];
    }

    // It must be called before a string's bytes are freed or moved.
    void forget(const char* bytes) {
        if (bytes_ == bytes) bytes_ = nullptr;
    }

    std::size_t offset(const char* bytes, std::size_t size, std::size_t index) {
        if (room_ <= size / stride) {
#ifdef SYSM_HOSTED
            is_any_used = true;
#endif
            room_ = (2 * size / stride) + 1;
            stops_ = static_cast<std::uint32_t*>(allocate_for_good(room_ * sizeof *stops_, stops_));
        }
        if (bytes_ != bytes) {
            bytes_ = bytes;
            stops_[0] = 0;
            last_stop_ = index_ = offset_ = 0;
        }
        if (index + stride < index_ || index > index_ + stride) {
            const std::size_t stop = index / stride < last_stop_ ? index / stride : last_stop_;
            index_ = stop * stride;
            offset_ = stops_[stop];
        }
        while (index_ < index) {
            offset_ += width(bytes[offset_]);
            if (++index_ == (last_stop_ + 1) * stride) stops_[++last_stop_] = static_cast<std::uint32_t>(offset_);
        }
        while (index_ > index) index_ -= continues(bytes[--offset_]) ? 0U : 1U;
        return offset_;
    }

#ifdef SYSM_HOSTED
    static inline thread_local bool is_any_used = false;
#endif

  private:
    static constexpr std::size_t stride = 16;

    const char* bytes_ = nullptr;
    // The character that was last found.
    std::size_t index_ = 0;
    std::size_t offset_ = 0;
    // The offset of each character whose index is a multiple of `stride`, as far as any was sought.
    std::uint32_t* stops_ = nullptr;
    std::size_t last_stop_ = 0;
    std::size_t room_ = 0;
};

} // namespace sysm
