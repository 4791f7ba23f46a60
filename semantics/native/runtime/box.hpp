// Records that live on the heap, because they can hold themselves or are large.
#pragma once

#include "memory.hpp"

namespace sysm {

// A record with `is_constant` may be a static one, which is shared until it is changed. Leaves thus cost nothing.
template <class T, class = void> constexpr bool has_constants = false;
template <class T> constexpr bool has_constants<T, std::void_t<decltype(T::is_constant)>> = true;

// Every record with `owners` is shared until it is changed. A static one has none.
template <class T, class = void> constexpr bool is_counted = false;
template <class T> constexpr bool is_counted<T, std::void_t<decltype(T::owners)>> = true;

// A record with `next_link()` may head a long chain, which is freed in a loop.
template <class T, class = void> constexpr bool has_links = false;
template <class T> constexpr bool has_links<T, std::void_t<decltype(&T::next_link)>> = true;

template <class T> class Box {
  public:
    Box() = default;
    SYSM_INLINE Box(T&& record, Line line) : record_(new(allocate(sizeof(T), line)) T(static_cast<T&&>(record))) {}
    SYSM_INLINE explicit Box(T* constant) : record_(constant) {}
    SYSM_INLINE Box(Box&& source) noexcept : record_(source.record_) { source.record_ = nullptr; }

    SYSM_INLINE Box(const Box& source) : record_(source.record_) {
        if (record_ == nullptr) return;
        if constexpr (is_counted<T>) {
            if (SYSM_RARELY(record_->owners == UINT32_MAX)) fail_no_memory(0);
            if (record_->owners != 0) ++record_->owners;
        } else if (is_sole()) {
            record_ = clone(record_, 0);
        }
    }

    SYSM_INLINE Box& operator=(Box source) noexcept {
        T* const old = record_;
        record_ = source.record_;
        source.record_ = old;
        return *this;
    }

    SYSM_INLINE ~Box() {
        if (let_go()) discard(record_);
    }

    SYSM_INLINE T* operator->() { return record_; }
    SYSM_INLINE const T* operator->() const { return record_; }
    SYSM_INLINE const T& operator*() const { return *record_; }

    // Whether nothing else has the record.
    [[nodiscard]] SYSM_INLINE bool is_sole() const {
        if constexpr (is_counted<T>) return record_->owners == 1;
        if constexpr (has_constants<T>) return !record_->is_constant;
        return true;
    }

    // The record, to be changed.
    SYSM_INLINE T* edit(Line line) {
        if (SYSM_RARELY(!is_sole())) {
            T* const own = clone(record_, line);
            let_go();
            record_ = own;
        }
        return record_;
    }

    // Assigns a part that was taken from the record. What is left is often nothing, which inlining shows.
    SYSM_INLINE void descend(Box part) {
        if (let_go()) {
            record_->~T();
            release(record_, sizeof(T));
        }
        record_ = part.record_;
        part.record_ = nullptr;
    }

  private:
    // Gives up this share of the record, and says whether it was the last.
    SYSM_INLINE bool let_go() {
        if (record_ == nullptr) return false;
        if (is_sole()) return true;
        if constexpr (is_counted<T>) {
            if (record_->owners != 0) --record_->owners;
        }
        return false;
    }

    [[gnu::noinline]] static T* clone(const T* record, Line line) {
        T* const own = new (allocate(sizeof(T), line)) T(*record);
        if constexpr (is_counted<T>) own->owners = 1;
        if constexpr (has_constants<T>) own->is_constant = false;
        return own;
    }

    [[gnu::noinline]] static void discard(T* record) {
        while (record != nullptr) {
            T* next = nullptr;
            if constexpr (has_links<T>) {
                Box& link = record->next_link();
                if (link.let_go()) next = link.record_;
                link.record_ = nullptr;
            }
            record->~T();
            release(record, sizeof(T));
            record = next;
        }
    }

    T* record_ = nullptr;
};

// A move from within records that may be shared, which is a copy if one is.
template <class T> SYSM_INLINE T take(T& source, bool is_sole) {
    if (is_sole) return static_cast<T&&>(source);
    return source;
}

// The fault of a fold that ran ahead of its turn, kept until that turn comes.
class Deferred {
  public:
    [[nodiscard]] bool is_clear() const { return fault_.operator->() == nullptr; }
    void keep(Fault fault) { fault_ = Box<Fault>(static_cast<Fault&&>(fault), fault.line); }

    void raise() const {
        if (!is_clear()) fail(fault_->ending, fault_->line, "%s", fault_->message);
    }

  private:
    Box<Fault> fault_;
};

} // namespace sysm
