// What a hosted program can call. Its top level runs once in each peer.
#pragma once

#include "../file.hpp"

namespace sysm {

// What the process needs to know of a hosted program, besides its `Entry`.
struct Hosting {
    // For the reader of settings.
    border::Bytes schema;
    const char* const* places;
    // For each line up to `lines`, which of the places a fault there names. The first is none.
    const std::uint32_t* place_of_line;
    Line lines;
};

} // namespace sysm

namespace sysm::peer {

inline void print(const Chars& text, Line line);
inline Integer clock();
inline void sleep(Integer microseconds, Line line);
inline void create_table(const Chars& path, Line line);
inline void write_row(const Chars& path, const Chars& separator, const List<Text>& cells, Line line);
inline Integer rank();
template <class Strings> List<Strings> settings(Line line);
template <class Message> void post(Integer to, Message message, Line line);
template <class Message> List<Message> receive(Line line);

// It gives a value as a function that never returns does.
[[noreturn]] SYSM_COLD Value fail(const Chars& text, Line line) {
    sysm::fail(Ending::error, line, "%.*s", static_cast<int>(text.size()), text.data());
}

inline List<Text> strings(const Value& list, Line line) {
    constexpr const char* need = "`write_row` needs a list of strings";
    List<Text> all;
    for (const Value& element : list.list(need, line)) all.append(Text(element.text(need, line), line), line);
    return all;
}

} // namespace sysm::peer
