// Peers as the ranks of MPI.
//
// Rank 0 is the leader: it prints every line and the first fault, and finds when the run is over. In each rank the
// main thread keeps notices moving while the peer is at work. Whichever of the two has the turn may call MPI.
#pragma once

#include "network.hpp"
#include "peer.hpp"

namespace sysm {

enum class Notice : char {
    message,
    // To the leader.
    line,
    counts,
    fault,
    // From the leader: send your counts once you are idle, the run is over, and stop now.
    probe,
    over,
    halt,
    // The last on each link.
    goodbye,
};

// How many messages have been sent to other ranks, and have come from them.
struct Counts {
    Word sent = 0;
    Word received = 0;
};

struct Verdict {
    Fault fault;
    char limit_flag[16];
};

template <class T> std::string_view content_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T> T value_of(std::string_view content) {
    T value;
    content.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

// Its user has the turn.
class Rank {
  public:
    static constexpr std::size_t leader = 0;

    Network<Notice> network;
    // A piece for each message, which has a piece for each string.
    std::string inbox;
    Counts counts;
    bool is_over = false;
    bool must_stop = false;

    bool poll() {
        return network.poll([this](Notice notice, std::string_view content) { handle(notice, content); });
    }

    // The peer has nothing to do, and no mail.
    void idle() {
        if (own_rank == leader && unanswered_ == 0) {
            unanswered_ = world.peers;
            network.send_all(Notice::probe);
        }
        if (is_probed_) network.send(leader, Notice::counts, content_of(counts));
        is_probed_ = false;
    }

    void report(const Fault& fault) {
        Verdict verdict{fault, {}};
        std::snprintf(verdict.limit_flag, sizeof verdict.limit_flag, "%s", limit_flag);
        if (own_rank == leader) {
            handle(Notice::fault, content_of(verdict));
        } else if (!has_left_) {
            network.send(leader, Notice::fault, content_of(verdict));
        }
        must_stop = true;
    }

    void flush_output() {
        output.flush();
        if (output.error != 0) halt();
    }

    // Only the leader's exit status tells how the run went, since a launcher kills the rest at the first failure.
    [[noreturn]] void leave() {
        Fault unwritten;
        if (!flush_tables(unwritten)) report(unwritten);
        while (own_rank == leader && goodbyes_ + 1 < world.peers) linger();
        network.send_all(Notice::goodbye);
        has_left_ = true;
        while (!linger() || goodbyes_ < world.peers) {
        }
        MPI_Finalize();
        limit_flag = verdict_.limit_flag;
        conclude(output.error, has_fault_ ? &verdict_.fault : nullptr);
    }

  private:
    bool linger() {
        nap(100);
        const bool is_all_sent = poll();
        flush_output();
        return is_all_sent;
    }

    void halt() {
        if (!has_halted_ && !has_left_) network.send_all(Notice::halt);
        has_halted_ = must_stop = true;
    }

    void handle(Notice notice, std::string_view content) {
        switch (notice) {
        case Notice::message:
            ++counts.received;
            if (!must_stop) add_piece(inbox, content);
            if (!must_stop && inbox.size() > heap.limit) report(lack_of_memory(0));
            break;
        case Notice::line: output.add_line({content.data(), content.size()}); break;
        case Notice::counts: tally(value_of<Counts>(content)); break;
        case Notice::fault:
            if (!has_fault_) verdict_ = value_of<Verdict>(content);
            has_fault_ = true;
            halt();
            break;
        case Notice::probe: is_probed_ = true; break;
        case Notice::over: is_over = true; break;
        case Notice::halt: must_stop = true; break;
        case Notice::goodbye: ++goodbyes_; break;
        }
    }

    // Ranks answer at different times. But if all that was sent by one round had come by the round before, nothing was
    // on its way between the two, and every peer was idle.
    void tally(Counts answer) {
        round_.sent += answer.sent;
        round_.received += answer.received;
        if (unanswered_ == 1 && round_.sent == received_before_ && !has_left_) {
            network.send_all(Notice::over);
        } else if (--unanswered_ == 0) {
            received_before_ = round_.received;
            round_ = {};
        }
    }

    bool is_probed_ = false;
    bool has_left_ = false;
    std::size_t goodbyes_ = 0;

    // The rest is the leader's.
    std::size_t unanswered_ = 0;
    Counts round_;
    Word received_before_ = UINT64_MAX;
    bool has_halted_ = false;
    bool has_fault_ = false;
    Verdict verdict_ = {};
};

inline Rank this_rank;

inline void put_line(border::Bytes line) {
    if (own_rank == Rank::leader) {
        output.add_line(line);
    } else {
        this_rank.network.send(Rank::leader, Notice::line, {line.data, line.size});
    }
}

// Takes the inbox. If it `waits`, that is empty only once the run is over.
inline void take_inbox(std::string& inbox, bool waits) {
    constexpr Word spins = 2000;
    inbox.clear();
    for (Word round = 0;; ++round) {
        {
            const Turn turn;
            this_rank.poll();
            inbox.swap(this_rank.inbox);
            if (!inbox.empty() || !waits || this_rank.is_over) return;
            if (round >= spins) this_rank.idle();
        }
        if (round >= spins) nap(round < 2 * spins ? 50 : 1000);
    }
}

// The main thread does the rest.
[[noreturn]] inline void stop_peer(const Fault* fault) {
    {
        const Turn turn;
        if (fault != nullptr) this_rank.report(*fault);
        this_rank.must_stop = true;
    }
    for (;;) pause();
}

inline void finish() {
    std::string dropped;
    do take_inbox(dropped, true);
    while (!dropped.empty());
    stop_peer(nullptr);
}

template <class Message> void peer::post(Integer to, Message message, Line line) {
    static_assert(std::is_same_v<Message, List<Text>>, "with MPI, every message must be a list of strings");
    const std::size_t index = addressee(to, line);
    if (index == own_rank) {
        own_messages<Message>().append(take(message), line);
        return;
    }
    static std::string content;
    content.clear();
    for (const Text& text : message) add_piece(content, {text.data(), text.size()});
    {
        const Turn turn;
        if (this_rank.is_over) return;
        ++this_rank.counts.sent;
        this_rank.network.send(index, Notice::message, content);
        if (this_rank.network.backlog(index) <= heap.limit) return;
    }
    fail_no_memory(line);
}

template <class Message> List<Message> peer::receive(Line line) {
    List<Message> batch = take(own_messages<Message>());
    static std::string inbox;
    take_inbox(inbox, batch.len() == 0);
    std::string_view content;
    for (std::string_view rest = inbox; take_piece(rest, content);) {
        List<Text> strings;
        for (std::string_view text; take_piece(content, text);) {
            strings.append(text_of({text.data(), text.size()}, line), line);
        }
        batch.append(as_shaped<Message>(take(strings)), line);
    }
    return batch;
}

// Ends every rank if any has an error. The first of those says why.
inline void refuse_together(const char* error) {
    const int own = error != nullptr ? static_cast<int>(own_rank) : INT32_MAX;
    int first = 0;
    MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == INT32_MAX) return;
    if (error != nullptr && first == own) note("error: ", error);
    MPI_Finalize();
    leave(Outcome::failed);
}

inline std::size_t size_of(MPI_Comm group) {
    int size = 0;
    MPI_Comm_size(group, &size);
    return static_cast<std::size_t>(size);
}

[[noreturn]] inline int start(const Entry& entry, const Hosting& hosting, int count, char** arguments) {
    static const pthread_t main_thread = pthread_self();
    const auto report = [](const Fault& fault) {
        if (pthread_equal(pthread_self(), main_thread) != 0) conclude(0, &fault);
        stop_peer(&fault);
    };
    const char* const error = configure(entry, hosting, Arguments(entry, count, arguments), report);
    int support = 0;
    int rank = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    own_rank = static_cast<std::size_t>(rank);
    refuse_together(support < MPI_THREAD_SERIALIZED ? "this MPI doesn't support threads" : error);
    const std::string peers = std::to_string(world.peers);
    const std::string mismatch = "each peer needs a rank, but the number of peers is " + peers + " and that of ranks " +
                                 std::to_string(size_of(MPI_COMM_WORLD)) + "; run it with `mpirun -n " + peers + "`";
    refuse_together(size_of(MPI_COMM_WORLD) != world.peers ? mismatch.c_str() : nullptr);
    MPI_Comm neighbours = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
    border::sysm_share_cores(size_of(neighbours));
    border::sysm_share_tables();
    this_rank.network.connect(world.peers);
    start_peer(own_rank);
    for (;; nap(5000)) {
        const Turn turn;
        this_rank.poll();
        this_rank.flush_output();
        if (this_rank.must_stop) this_rank.leave();
    }
}

} // namespace sysm
