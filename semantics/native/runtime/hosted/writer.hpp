// The lines and tables that peers write.
#pragma once

#include "../ending.hpp"
#include "../file.hpp"
#include "lock.hpp"

namespace sysm::border {

// Each gives null, or a message that lasts.
extern "C" {
const char* sysm_create_table(Bytes path);
// It gives the rows of the table `-` to `print`.
const char* sysm_write_row(Bytes path, Bytes separator, const Bytes* cells, std::size_t count, void (*print)(Bytes));
const char* sysm_flush_tables();
void sysm_share_tables();
}

} // namespace sysm::border

namespace sysm {

// The right to write. Whoever ends the run takes it for good, so nothing may fault while it is held.
class Turn {
  public:
    Turn() : lock_(with_room_on_stack()) {}

  private:
    // A stack that is about to overflow does so here.
    [[gnu::noinline]] static pthread_mutex_t& with_room_on_stack() {
        [[maybe_unused]] volatile char room[std::size_t{64} << 10];
        room[0] = 0;
        return mutex;
    }

    alignas(cache_line) static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

    Lock lock_;
};

// Standard output, for whoever has the turn.
class Output {
  public:
    void add_line(border::Bytes line) {
        if (line.size >= sizeof bytes_ - size_) flush();
        if (is_terminal || line.size >= sizeof bytes_) {
            if (error == 0) error = (is_terminal ? write_printable : write_all)(STDOUT_FILENO, line.data, line.size);
        } else if (line.size != 0) {
            std::memcpy(bytes_ + size_, line.data, line.size);
            size_ += line.size;
        }
        bytes_[size_++] = '\n';
        if (is_terminal) flush();
    }

    void flush() {
        if (error == 0) error = write_all(STDOUT_FILENO, bytes_, size_);
        size_ = 0;
    }

    bool is_terminal = false;
    // The `errno` of its first failure.
    int error = 0;

  private:
    char bytes_[std::size_t{64} << 10] = {};
    std::size_t size_ = 0;
};

inline Output output;

// Writes the rows that are still in memory. A failure becomes `fault`, and gives false.
inline bool flush_tables(Fault& fault) {
    const char* const error = border::sysm_flush_tables();
    if (error == nullptr) return true;
    fault = {Ending::error, 0, {}};
    std::snprintf(fault.message, sizeof fault.message, "%s", error);
    return false;
}

} // namespace sysm
