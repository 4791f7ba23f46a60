// Notices between the ranks of MPI, in order and of any size. Sending never waits.
#pragma once

#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <cstring>
#include <mpi.h>
#include <string>
#include <string_view>
#include <vector>

#include "../core.hpp"

namespace sysm {

// Adds `piece` to a series of them.
inline void add_piece(std::string& series, std::string_view piece) {
    const Word size = piece.size();
    series.append(reinterpret_cast<const char*>(&size), sizeof size).append(piece);
}

// Takes the first piece off `series`, if all of it is there.
inline bool take_piece(std::string_view& series, std::string_view& piece) {
    Word size = 0;
    if (series.size() < sizeof size) return false;
    std::memcpy(&size, series.data(), sizeof size);
    if (series.size() - sizeof size < size) return false;
    piece = series.substr(sizeof size, size);
    series.remove_prefix(sizeof size + size);
    return true;
}

// Between two ranks runs a stream of bytes, which has a kind and a piece for each notice.
template <class Kind> class Network {
  public:
    void connect(std::size_t ranks) { links_.resize(ranks); }

    void send(std::size_t to, Kind kind, std::string_view content = {}) {
        links_[to].queued += static_cast<char>(kind);
        add_piece(links_[to].queued, content);
        push(to);
    }

    void send_all(Kind kind) {
        for (std::size_t to = 0; to != links_.size(); ++to) send(to, kind);
    }

    [[nodiscard]] std::size_t backlog(std::size_t to) const { return links_[to].queued.size(); }

    // Goes on with sending, and calls `handle` with the kind and content of notices that have come. Says whether all
    // that was sent before is on its way.
    template <class Handle> bool poll(Handle handle) {
        bool is_all_sent = true;
        for (std::size_t to = 0; to != links_.size(); ++to) is_all_sent &= push(to);
        // A fast sender mustn't keep this rank here.
        for (int round = 0; round != 1024 && pull(handle); ++round) {
        }
        return is_all_sent;
    }

  private:
    // One send is in progress at a time, and what comes meanwhile goes together.
    struct Link {
        std::string queued;
        std::string sending;
        std::size_t sent = 0;
        MPI_Request request = MPI_REQUEST_NULL;
        std::string arrived;
    };

    static constexpr std::size_t largest_send = std::size_t{16} << 20;

    // Says whether nothing is left to send.
    bool push(std::size_t to) {
        Link& link = links_[to];
        for (;;) {
            int is_done = 1;
            if (link.request != MPI_REQUEST_NULL) MPI_Test(&link.request, &is_done, MPI_STATUS_IGNORE);
            if (is_done == 0) return false;
            if (link.sent == link.sending.size()) {
                if (link.queued.empty()) return true;
                link.sending.swap(link.queued);
                link.queued.clear();
                link.sent = 0;
            }
            const std::string_view part = std::string_view(link.sending).substr(link.sent, largest_send);
            link.sent += part.size();
            MPI_Isend(part.data(), static_cast<int>(part.size()), MPI_BYTE, static_cast<int>(to), 0, MPI_COMM_WORLD,
                      &link.request);
        }
    }

    // Says whether anything had come.
    template <class Handle> bool pull(Handle handle) {
        int has_come = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
        if (has_come == 0) return false;
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        std::string& arrived = links_[static_cast<std::size_t>(status.MPI_SOURCE)].arrived;
        const std::size_t held = arrived.size();
        arrived.resize(held + static_cast<std::size_t>(size));
        MPI_Recv(&arrived[held], size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        std::string_view rest = arrived;
        while (!rest.empty()) {
            std::string_view after = rest.substr(1);
            std::string_view content;
            if (!take_piece(after, content)) break;
            handle(static_cast<Kind>(rest[0]), content);
            rest = after;
        }
        arrived.erase(0, arrived.size() - rest.size());
        return true;
    }

    std::vector<Link> links_;
};

} // namespace sysm
