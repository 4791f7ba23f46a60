// Standard output and error: closed pipes, and text that is safe to show.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <unistd.h>

namespace sysm {

// Exit statuses, from the best to the worst.
enum class Outcome : std::uint8_t { done, fault, failed };

[[noreturn]] inline void leave(Outcome outcome) { _exit(static_cast<int>(outcome)); }

// Each of the functions that write gives 0, or the `errno` of its failure.
inline int write_all(int stream, const char* bytes, std::size_t size) {
    while (size != 0) {
        const ssize_t written = write(stream, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= static_cast<std::size_t>(written);
        } else if (errno != EINTR) {
            // A stream that was never open swallows everything.
            return errno == EBADF ? 0 : errno;
        }
    }
    return 0;
}

// The size of the first character if it could drive a terminal, break a line or reorder the text around it, or else 0.
inline std::size_t unprintable_size(const char* bytes, std::size_t size) {
    // NOLINTBEGIN(misc-misleading-bidirectional): they are escaped.
    constexpr const char* ranges[][2] = {{"\x00", "\x1f"},
                                         {"\x7f", "\x7f"},
                                         {"\xc2\x80", "\xc2\x9f"},
                                         {"\xe2\x80\xa8", "\xe2\x80\xae"},
                                         {"\xe2\x81\xa6", "\xe2\x81\xa9"},
                                         {"\xef\xbb\xbf", "\xef\xbb\xbf"}};
    // NOLINTEND(misc-misleading-bidirectional)
    for (const auto& [first, last] : ranges) {
        const std::size_t width = std::strlen(last);
        if (width > size) continue;
        if (std::memcmp(first, bytes, width) <= 0 && std::memcmp(bytes, last, width) <= 0) return width;
    }
    return 0;
}

inline int write_printable(int stream, const char* bytes, std::size_t size) {
    std::size_t plain = 0;
    for (std::size_t next = 0; next < size; ++next) {
        const std::size_t width = unprintable_size(bytes + next, size - next);
        if (width == 0) continue;
        const auto byte = static_cast<unsigned char>(bytes[next]);
        const char picture[] = {'\xe2', '\x90', static_cast<char>(0x80 | byte)};
        if (const int error = write_all(stream, bytes + plain, next - plain)) return error;
        if (const int error = write_all(stream, byte < ' ' ? picture : "\xef\xbf\xbd", sizeof picture)) return error;
        plain = next + width;
    }
    return write_all(stream, bytes + plain, size - plain);
}

// Prints one line on standard error. There is nowhere left to report a failure.
template <class... Pieces> void note(Pieces... pieces) {
    const char* const all[] = {pieces...};
    for (const char* piece : all) write_printable(STDERR_FILENO, piece, std::strlen(piece));
    write_all(STDERR_FILENO, "\n", 1);
}

// Says why the job can't be done.
template <class... Pieces> [[noreturn]] void refuse(Pieces... pieces) {
    note("error: ", pieces...);
    leave(Outcome::failed);
}

// A reader of standard output that left early is no failure; a full disk is.
inline Outcome outcome_of_writing(int error) {
    if (error == 0 || error == EPIPE) return Outcome::done;
    note("error: can't write to standard output: ", std::strerror(error));
    return Outcome::failed;
}

} // namespace sysm
