// Peers as the threads of one process.
#pragma once

#include <sched.h>

#include "peer.hpp"

namespace sysm {

// A mailbox's fields are for whoever holds its mutex.
struct alignas(cache_line) Mailbox {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    // A list of messages lives here while it `has_mail`. Its owner may look at that flag at any time.
    alignas(List<char>) char room[sizeof(List<char>)] = {};
    std::atomic<bool> has_mail{false};
    // Whether its owner waits, and no longer counts as busy.
    bool is_asleep = false;
    bool is_closed = false;
    pthread_cond_t bell = PTHREAD_COND_INITIALIZER;

    template <class Message> List<Message>& messages() { return *std::launder(reinterpret_cast<List<Message>*>(room)); }
};

inline Mailbox* mailboxes = nullptr;
inline std::size_t cores = 1;
inline std::atomic<bool> is_over{false};
// The peers that are neither asleep nor ended. Only a busy one can wake another, so the run is over when there is none.
alignas(cache_line) inline std::atomic<std::size_t> busy{0};
alignas(cache_line) inline std::atomic<std::size_t> unfinished{0};

// The caller has the turn, and keeps it.
[[noreturn]] inline void end_run(const Fault* fault) {
    output.flush();
    Fault unwritten;
    const bool is_flushed = flush_tables(unwritten);
    conclude(output.error, fault != nullptr || is_flushed ? fault : &unwritten);
}

inline void put_line(border::Bytes line) { output.add_line(line); }

inline void close_mailboxes() {
    is_over = true;
    for (std::size_t peer = 0; peer != world.peers; ++peer) {
        const Lock lock(mailboxes[peer].mutex);
        mailboxes[peer].is_closed = true;
        pthread_cond_signal(&mailboxes[peer].bell);
    }
}

inline void finish() {
    Mailbox& own = mailboxes[own_rank];
    bool was_closed = false;
    {
        const Lock lock(own.mutex);
        was_closed = own.is_closed;
        own.is_closed = true;
    }
    if (!was_closed && --busy == 0) close_mailboxes();
    if (--unfinished == 0) {
        const Turn turn;
        end_run(nullptr);
    }
    for (;;) pause();
}

// Another peer must be at work, and each on a core of its own.
inline bool is_worth_spinning() {
    const std::size_t count = busy.load(std::memory_order_relaxed);
    return count > 1 && count <= cores;
}

// Waits for about as long as another peer takes to wake, and says whether mail came. Other processes may have the
// cores, so a failure is followed by ever more waits that don't try.
inline bool spin_for_mail(const Mailbox& own) {
    static thread_local unsigned penalty = 0;
    static thread_local unsigned skipped = 0;
    if (!is_worth_spinning() || skipped++ < penalty) return false;
    skipped = 0;
    for (int look = 0; look != 400 && is_worth_spinning(); ++look) {
        if (own.has_mail.load(std::memory_order_relaxed)) {
            penalty = 0;
            return true;
        }
        // Looking seldom leaves a sender alone with the mailbox.
        for (int step = 0; step != 8; ++step) relax();
    }
    penalty = (2 * penalty + 1) % 256;
    return false;
}

// Returns once there is mail, or the run is over.
inline void await_mail(Mailbox& own) {
    if (own.has_mail.load(std::memory_order_relaxed) || spin_for_mail(own)) return;
    {
        const Lock lock(own.mutex);
        if (own.has_mail || own.is_closed) return;
        own.is_asleep = true;
        if (--busy != 0) {
            while (own.is_asleep && !own.is_closed) pthread_cond_wait(&own.bell, &own.mutex);
            return;
        }
    }
    close_mailboxes();
}

// This peer's bookmarks wouldn't learn that another has freed a string.
struct BookmarkEraser {
    template <class T> void operator()(const char* /*name*/, const T& field) const { erase(field); }

    static void erase(const Text& text) { Bookmark::of(text.data()).forget(text.data()); }
    template <class T> static void erase(const Box<T>& box) { erase(*box); }

    template <class T> static void erase(const List<T>& list) {
        for (const T& element : list) erase(element);
    }

    template <class Entry> static void erase(const Dict<Entry>& dict) {
        for (const Entry& entry : dict) {
            erase(entry.key);
            erase(entry.value);
        }
    }

    static void erase(const Value& value) {
        if (value.kind() == Kind::text) erase(value.text());
        if (value.kind() == Kind::list) erase(value.list());
        if (value.kind() == Kind::dict) erase(value.dict());
        for (const Dependent& dependent : value.dependents()) erase(dependent.value);
    }

    template <class T> static void erase(const T& value) {
        if constexpr (is_record<T>) T::each_field(value, BookmarkEraser());
    }
};

template <class Message> void peer::post(Integer to, Message message, Line line) {
    const std::size_t index = addressee(to, line);
    if (index == own_rank) {
        own_messages<Message>().append(take(message), line);
        return;
    }
    if (SYSM_RARELY(Bookmark::is_any_used)) BookmarkEraser::erase(message);
    Mailbox& box = mailboxes[index];
    {
        const Lock lock(box.mutex);
        if (box.is_closed || is_over.load(std::memory_order_relaxed)) return;
        if (!box.has_mail.load(std::memory_order_relaxed)) {
            new (box.room) List<Message>();
            box.has_mail.store(true, std::memory_order_relaxed);
        }
        box.messages<Message>().append(take(message), line);
        if (!box.is_asleep) return;
        box.is_asleep = false;
        ++busy;
    }
    pthread_cond_signal(&box.bell);
}

// A peer's own messages come first, since it can't know that another's had arrived.
template <class Message> List<Message> peer::receive(Line line) {
    hand_back_surplus();
    List<Message> batch = take(own_messages<Message>());
    Mailbox& own = mailboxes[own_rank];
    if (batch.len() == 0) await_mail(own);
    if (own.has_mail.load(std::memory_order_relaxed)) {
        const Lock lock(own.mutex);
        batch.extend(take(own.messages<Message>()), line);
        own.has_mail.store(false, std::memory_order_relaxed);
    }
    return batch;
}

inline std::size_t count_cores() {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<std::size_t>(CPU_COUNT(&allowed));
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : static_cast<std::size_t>(online);
}

[[noreturn]] inline int start(const Entry& entry, const Hosting& hosting, int count, char** arguments) {
    const auto report = [](const Fault& fault) {
        const Turn turn;
        end_run(&fault);
    };
    if (const char* const error = configure(entry, hosting, Arguments(entry, count, arguments), report)) refuse(error);
    border::sysm_share_cores(world.peers);
    output.is_terminal = isatty(STDOUT_FILENO) != 0;
    cores = count_cores();
    busy = unfinished = world.peers;
    mailboxes = new Mailbox[world.peers];
    for (std::size_t rank = 0; rank != world.peers; ++rank) start_peer(rank);
    // Lines show soon, however long the run is.
    for (;; nap(50000)) {
        const Turn turn;
        output.flush();
        if (output.error != 0 || world.peers == 0) end_run(nullptr);
    }
}

} // namespace sysm
