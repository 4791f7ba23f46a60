// The command line of a hosted program, its settings, and the start of its peers.
#pragma once

#include "../arguments.hpp"
#include "../run.hpp"
#include "services.hpp"
#include "shared_heap.hpp"

namespace sysm::border {

extern "C" {
// `inputs` has a name and then a value for each.
void* sysm_read_settings(Bytes schema, const Bytes* file, const Bytes* inputs, std::size_t count);
const char* sysm_settings_error(void* settings);
std::size_t sysm_settings_peers(void* settings);
const Bytes* sysm_settings_of(void* settings, std::size_t peer, std::size_t* count);
void sysm_share_cores(std::size_t peers);
}

inline Bytes bytes(const char* text) { return {text, std::strlen(text)}; }

} // namespace sysm::border

namespace sysm {

// It doesn't change once a peer has started.
struct World {
    const Hosting* hosting;
    void* settings;
    std::size_t peers;
};

inline World world{};
inline thread_local std::size_t own_rank = 0;

[[noreturn]] inline void help_with_peers(const Entry& entry, const char* command) {
    put_help("Runs the peers of ", entry.file);
    put_help("");
    put_help("Usage: ", command, " [OPTIONS]");
    put_help("");
    put_help("Options:");
    put_help("      --peers <FILE>        The settings of the peers, with a YAML document for each");
    put_help("      --input <NAME=VALUE>  A setting for every peer");
    Arguments::end_help();
}

// Fills `world`. Gives what is wrong with the settings, or null.
[[gnu::cold]] inline const char* configure(const Entry& entry, const Hosting& hosting, Arguments arguments,
                                           void (*report)(const Fault&)) {
    std::signal(SIGPIPE, SIG_IGN);
    border::Bytes file = {};
    bool has_file = false;
    List<List<char>> names;
    List<border::Bytes> inputs;
    while (!arguments.is_done()) {
        if (arguments.is_help()) help_with_peers(entry, arguments.command);
        if (const char* const path = arguments.only_value_of("--peers", has_file)) {
            file = border::bytes(path);
        } else if (const char* const input = arguments.value_of("--input")) {
            names.append({}, 0);
            const char* const value = Arguments::split_input(input, names.end()[-1]);
            inputs.append(border::bytes(names.end()[-1].begin()), 0);
            inputs.append(border::bytes(value), 0);
        } else {
            arguments.take_limit();
        }
    }
    void* const settings = border::sysm_read_settings(hosting.schema, has_file ? &file : nullptr, inputs.begin(),
                                                      static_cast<std::size_t>(names.len()));
    if (const char* const error = border::sysm_settings_error(settings)) return error;
    names = {};
    inputs = {};
    // What this thread has taken so far doesn't count.
    claimed = credit = 0;
    world = {&hosting, settings, border::sysm_settings_peers(settings)};
    prepare(entry, arguments.limits, report);
#ifdef M_TOP_PAD
    // A thread's own arena would grow a page at a time.
    mallopt(M_TOP_PAD, static_cast<int>(32 * huge_page));
#endif
    return nullptr;
}

// The thread never ends, and nothing frees its stack.
inline void start_peer(std::size_t rank) {
    struct Peer {
        Stack stack;
        std::size_t rank;
    };
    auto* const peer = new (allocate_for_good(sizeof(Peer))) Peer{Stack(stack_size()), rank};
    const auto work = [](void* own) {
        own_rank = static_cast<Peer*>(own)->rank;
        enter(nullptr);
        finish();
    };
    peer->stack.start(work, peer);
}

// Ends the process, with the fault's message if there is one. `written` is the `errno` of standard output.
[[noreturn]] inline void conclude(int written, const Fault* fault) {
    const Outcome outcome = outcome_of_writing(written);
    if (fault == nullptr) leave(outcome);
    const std::uint32_t place = fault->line <= world.hosting->lines ? world.hosting->place_of_line[fault->line] : 0;
    if (place != 0) running.entry.file = world.hosting->places[place];
    Fault placed = *fault;
    placed.line = 0;
    print_fault(placed);
    leave(outcome == Outcome::done ? Outcome::fault : outcome);
}

} // namespace sysm
