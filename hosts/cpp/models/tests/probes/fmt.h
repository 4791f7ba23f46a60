#include <fmt/format.h>
#include <fmt/ostream.h>

#include <sstream>

#include "fixtures.h"

using Buffer = fmt::basic_memory_buffer<char, 4>;
using Output = std::ostringstream;

template <> Buffer& of() {
    const char text[] = LONG_TEXT;
    watch::Object object;
    Buffer& buffer = *new Buffer;
    return buffer.append(text, text + 8), buffer;
}

// It prints nothing of a string.
auto pattern() { return fmt::runtime(cchars("{:.0}")); }
auto field() { return fmt::runtime(cchars("{}")); }
