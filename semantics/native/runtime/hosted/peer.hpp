// The services that are the same whether peers are threads or ranks.
#pragma once

#include "launch.hpp"
#include "writer.hpp"

namespace sysm {

// Sends a line on its way to standard output. The caller has the turn.
inline void put_line(border::Bytes line);

inline void end_trace_line() {
    const Turn turn;
    put_line({trace.bytes, trace.size});
    trace.size = 0;
}

// What this peer has posted to itself.
template <class Message> List<Message>& own_messages() {
    static thread_local List<Message> messages;
    return messages;
}

SYSM_INLINE std::size_t addressee(Integer to, Line line) {
    if (SYSM_RARELY(static_cast<Word>(to) >= world.peers)) {
        fail(Ending::error, line, "there is no peer %lld among %zu", static_cast<long long>(to), world.peers);
    }
    return static_cast<std::size_t>(to);
}

inline Text text_of(border::Bytes bytes, Line line) { return {Chars::of(bytes.data, bytes.size, false), line}; }

// `write` gives null, or why it failed.
template <class Write> void write_in_turn(Write write, Line line) {
    const char* const error = (Turn(), write());
    if (error != nullptr) fail(Ending::error, line, "%s", error);
}

} // namespace sysm

namespace sysm::peer {

inline void print(const Chars& text, Line /*line*/) {
    const Turn turn;
    put_line(border::bytes(text));
}

inline Integer clock() {
    timespec now = {};
    clock_gettime(CLOCK_REALTIME, &now);
    return (Integer{now.tv_sec} * 1000000) + (now.tv_nsec / 1000);
}

inline void sleep(Integer microseconds, Line /*line*/) {
    if (microseconds > 0) nap(microseconds);
}

inline void create_table(const Chars& path, Line line) {
    write_in_turn([&] { return border::sysm_create_table(border::bytes(path)); }, line);
}

inline void write_row(const Chars& path, const Chars& separator, const List<Text>& cells, Line line) {
    List<border::Bytes> row;
    row.expect(cells.len(), line);
    for (const Text& cell : cells) row.append(border::bytes(cell), line);
    const auto write = [&] {
        const auto count = static_cast<std::size_t>(row.len());
        return border::sysm_write_row(border::bytes(path), border::bytes(separator), row.begin(), count, put_line);
    };
    write_in_turn(write, line);
}

inline Integer rank() { return static_cast<Integer>(own_rank); }

// `Strings` may be tagged, or have tagged elements.
template <class Strings> Strings as_shaped(List<Text> strings) {
    if constexpr (std::is_same_v<Strings, List<Text>>) {
        return strings;
    } else if constexpr (std::is_same_v<Strings, Value>) {
        return tagged(take(strings));
    } else {
        Value list = tagged(take(strings));
        return take(list.list("", 0));
    }
}

template <class Strings> List<Strings> settings(Line line) {
    List<Strings> all;
    for (std::size_t peer = 0; peer != world.peers; ++peer) {
        std::size_t count = 0;
        const border::Bytes* const given = border::sysm_settings_of(world.settings, peer, &count);
        List<Text> strings;
        for (std::size_t index = 0; index != count; ++index) strings.append(text_of(given[index], line), line);
        all.append(as_shaped<Strings>(take(strings)), line);
    }
    return all;
}

} // namespace sysm::peer
