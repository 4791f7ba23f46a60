// Stands in for std::move. A real move hands the buffer on, so a stale view of it often still reads the right bytes.
#pragma once
// Keeps a project's warning flags off this code.
#pragma GCC system_header

#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

// Returns a copy, and leaves the source moved from, with its old storage freed.
template <class T> T harsh_move(T &source) {
    T copy(static_cast<const T &>(source));
    T freed(std::move(source));
    // A short string lives in the object itself, where it can only be overwritten.
    // A polymorphic source may be the base of something else, which rebuilding it would break.
    if (!std::is_polymorphic<T>::value) {
        T hollow(std::move(source));
        void *place = std::addressof(source);
        source.~T();
        std::memset(place, 0xA5, sizeof(T));
        ::new (place) T(std::move(hollow));
    }
    return copy;
}
