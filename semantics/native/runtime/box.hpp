// Records that live on the heap, because they can hold themselves or are large.
#pragma once

#include "memory.hpp"

namespace sysm {

// A record with `is_constant` may be a static one, which is shared until it is changed. Leaves thus cost nothing.
template <class T, class = void> constexpr bool has_constants = false;
template <class T> constexpr bool has_constants<T, std::void_t<decltype(T::is_constant)>> = true;

// A record with `next_link()` may head a long chain, which is freed in a loop.
template <class T, class = void> constexpr bool has_links = false;
template <class T> constexpr bool has_links<T, std::void_t<decltype(&T::next_link)>> = true;

template <class T> class Box {
  public:
    Box() = default;
    SYSM_INLINE Box(T&& record, Line line) : record_(new(allocate(sizeof(T), line)) T(static_cast<T&&>(record))) {}
    SYSM_INLINE explicit Box(T* constant) : record_(constant) {}
    SYSM_INLINE Box(const Box& source)
        : record_(is_owned(source.record_) ? clone(source.record_, 0) : source.record_) {}
    SYSM_INLINE Box(Box&& source) noexcept : record_(source.record_) { source.record_ = nullptr; }

    SYSM_INLINE Box& operator=(Box source) noexcept {
        T* const old = record_;
        record_ = source.record_;
        source.record_ = old;
        return *this;
    }

    SYSM_INLINE ~Box() {
        if (is_owned(record_)) discard(record_);
    }

    SYSM_INLINE T* operator->() { return record_; }
    SYSM_INLINE const T* operator->() const { return record_; }
    SYSM_INLINE const T& operator*() const { return *record_; }

    // The record, to be changed.
    SYSM_INLINE T* edit(Line line) {
        if constexpr (has_constants<T>) {
            if (SYSM_RARELY(record_->is_constant)) {
                record_ = clone(record_, line);
                record_->is_constant = false;
            }
        }
        return record_;
    }

    // Assigns a part that was taken from the record. What is left is often nothing, which inlining shows.
    SYSM_INLINE void descend(Box part) {
        T* const old = record_;
        record_ = part.record_;
        part.record_ = nullptr;
        old->~T();
        release(old, sizeof(T));
    }

  private:
    SYSM_INLINE static bool is_owned(const T* record) {
        if constexpr (has_constants<T>) {
            return record != nullptr && !record->is_constant;
        } else {
            return record != nullptr;
        }
    }

    [[gnu::noinline]] static T* clone(const T* record, Line line) { return new (allocate(sizeof(T), line)) T(*record); }

    [[gnu::noinline]] static void discard(T* record) {
        while (true) {
            T* next = nullptr;
            if constexpr (has_links<T>) {
                next = record->next_link().record_;
                record->next_link().record_ = nullptr;
            }
            record->~T();
            release(record, sizeof(T));
            if (!is_owned(next)) return;
            record = next;
        }
    }

    T* record_ = nullptr;
};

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
