// Lists.
#pragma once

#include "memory.hpp"

namespace sysm {

[[noreturn]] SYSM_COLD void bad_index(Integer index, const char* kind, Integer size, Line line) {
    fail(Ending::error, line, "index %lld is outside a %s of length %d", static_cast<long long>(index), kind,
         static_cast<int>(size));
}

SYSM_INLINE void expect_slice(Integer start, Integer end, Integer size, Line line) {
    if (SYSM_RARELY(start < 0 || start > end || end > size)) {
        fail(Ending::error, line, "there is no slice from %lld to %lld within a length of %d",
             static_cast<long long>(start), static_cast<long long>(end), static_cast<int>(size));
    }
}

// Its counts have 32 bits, so that it fits two words and no store of an integer can seem to change them.
template <class T> class List {
  public:
    List() = default;

    template <std::size_t N> static List of(T (&&elements)[N], Line line) {
        List list;
        list.reserve(N, line);
        for (T& element : elements) new (list.data_ + list.size_++) T(static_cast<T&&>(element));
        return list;
    }

    static List zeros(Integer count, Line line) {
        List list;
        list.reserve(static_cast<std::uint64_t>(count), line);
        list.size_ = list.capacity_;
        __builtin_memset(list.data_, 0, list.size_ * sizeof(T));
        return list;
    }

    List(const List& source) { extend(source, 0); }

    SYSM_INLINE List(List&& source) noexcept : data_(source.data_), size_(source.size_), capacity_(source.capacity_) {
        source.data_ = nullptr;
        source.size_ = source.capacity_ = 0;
    }

    SYSM_INLINE List& operator=(List source) noexcept {
        this->~List();
        new (this) List(static_cast<List&&>(source));
        return *this;
    }

    SYSM_INLINE ~List() {
        if (capacity_ != 0) discard(data_, size_, capacity_);
    }

    [[nodiscard]] SYSM_INLINE Integer len() const { return size_; }
    [[nodiscard]] T* begin() { return data_; }
    [[nodiscard]] T* end() { return data_ + size_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }
    [[nodiscard]] SYSM_INLINE T& at(Integer index, Line line) { return data_[checked(index, line)]; }
    [[nodiscard]] SYSM_INLINE const T& at(Integer index, Line line) const { return data_[checked(index, line)]; }

    SYSM_INLINE void append(T element, Line line) {
        if (SYSM_RARELY(size_ == capacity_)) reserve(roomy(std::uint64_t{size_} + 1), line);
        new (data_ + size_) T(static_cast<T&&>(element));
        ++size_;
    }

    SYSM_INLINE void remove(Integer index, Line line) {
        T* const element = data_ + checked(index, line);
        element->~T();
        --size_;
        if (element != end()) {
            __builtin_memmove(static_cast<void*>(element), element + 1,
                              static_cast<std::size_t>(end() - element) * sizeof(T));
        }
    }

    void extend(List&& more, Line line) {
        if (capacity_ == 0) {
            *this = static_cast<List&&>(more);
        } else if (more.size_ != 0) {
            expect(more.size_, line);
            __builtin_memcpy(static_cast<void*>(end()), static_cast<void*>(more.data_), more.size_ * sizeof(T));
            size_ += more.size_;
            more.size_ = 0;
        }
    }

    // `more` is not this list, nor within it.
    void extend(const List& more, Line line) {
        if (more.size_ == 0) return;
        expect(more.size_, line);
        if constexpr (std::is_trivially_copyable_v<T>) {
            __builtin_memcpy(end(), more.data_, more.size_ * sizeof(T));
            size_ += more.size_;
        } else {
            for (const T& element : more) new (data_ + size_++) T(element);
        }
    }

    // Makes room for `count` more elements.
    SYSM_INLINE void expect(Integer count, Line line) {
        if (count > Integer{capacity_ - size_}) {
            reserve(size_ == 0 ? static_cast<std::uint64_t>(count) : roomy(size_ + static_cast<std::uint64_t>(count)),
                    line);
        }
    }

    // Likewise, if memory is plentiful, since a fault could come before the elements do. Gives `count`.
    SYSM_INLINE Integer hint(Integer count) {
        if (count > Integer{capacity_ - size_} && count <= INT32_MAX / 2 - Integer{size_} &&
            is_plentiful((size_ + static_cast<std::uint64_t>(count)) * sizeof(T))) {
            expect(count, 0);
        }
        return count;
    }

  private:
    [[nodiscard]] SYSM_INLINE std::size_t checked(Integer index, Line line) const {
        if (SYSM_RARELY(static_cast<std::uint64_t>(index) >= size_)) bad_index(index, "list", size_, line);
        return static_cast<std::size_t>(index);
    }

    // A large list grows by less, since spare room counts toward the limit on memory.
    [[nodiscard]] SYSM_INLINE std::uint64_t roomy(std::uint64_t needed) const {
        const std::uint64_t held = capacity_;
        const std::uint64_t first = sizeof(T) <= 16 ? 4 : 2;
        const std::uint64_t more = held < 1 << 20 ? held : held / 2;
        const std::uint64_t grown = held == 0 ? first : held + more;
        return needed > grown ? needed : grown;
    }

    SYSM_INLINE void reserve(std::uint64_t capacity, Line line) {
        if (capacity > INT32_MAX || capacity > SIZE_MAX / sizeof(T)) fail_no_memory(line);
        data_ = static_cast<T*>(grow(data_, capacity_ * sizeof(T), capacity * sizeof(T), line));
        capacity_ = static_cast<std::uint32_t>(capacity);
    }

    // Passing words, not `this`, lets a list stay in registers.
    [[gnu::noinline]] static void discard(T* data, std::uint32_t size, std::uint32_t capacity) {
        if constexpr (!std::is_trivially_destructible_v<T>) {
            for (std::uint32_t index = 0; index < size; ++index) data[index].~T();
        }
        release(data, capacity * sizeof(T));
    }

    T* data_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
};

// How many integers lie from `start` up to `end`, or the largest integer if that is less.
SYSM_INLINE Integer distance(Integer start, Integer end) {
    Integer count = 0;
    if (start >= end) return 0;
    return __builtin_sub_overflow(end, start, &count) ? INT64_MAX : count;
}

template <class T> List<T> range(Integer start, Integer end, Line line) {
    List<T> list;
    list.expect(distance(start, end), line);
    for (Integer number = start; number < end; ++number) list.append(T(number), line);
    return list;
}

template <class T> SYSM_INLINE List<T> remove(List<T> list, Integer index, Line line) {
    list.remove(index, line);
    return list;
}

template <class T> SYSM_INLINE List<T> pop(List<T> list, Line line) {
    if (SYSM_RARELY(list.len() == 0)) fail(Ending::error, line, "`pop` needs a list that isn't empty");
    list.remove(list.len() - 1, line);
    return list;
}

template <class T> List<T> slice(const List<T>& list, Integer start, Integer end, Line line) {
    expect_slice(start, end, list.len(), line);
    List<T> part;
    part.expect(end - start, line);
    for (Integer index = start; index < end; ++index) part.append(copy(list.begin()[index], line), line);
    return part;
}

} // namespace sysm
