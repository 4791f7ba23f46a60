// What every table's probes are given. Each call of a fixture makes new objects.
#include <cstring>
#include <initializer_list>
#include <string>
#include <vector>

#include "watch.h"

// Elements are pointers, so that it shows where they go.
using P = int*;

template <class T, class... Arguments> T& make(Arguments&&... arguments) {
    watch::Object object;
    return *new T(static_cast<Arguments&&>(arguments)...);
}

// A value whose allocations are an object apart from it, as those of a smart pointer are.
template <class Make> auto& handle(size_t counts, Make value) {
    using T = decltype(value());
    void* room = &make<std::aligned_storage_t<sizeof(T), alignof(T)>>();
    watch::Object object(watch::object_count++, counts);
    return *new (room) T(value());
}

template <class T> T* array(size_t count) {
    watch::Object object;
    return new T[count]();
}

P ptr() { return array<int>(4); }

// Points to pointers, which are in order.
P* ptrs() {
    P target = ptr(), *start = array<P>(8);
    for (int index = 0; index < 8; ++index) start[index] = target + index / 2;
    return start;
}

// Too long for a string to hold in itself.
#define LONG_TEXT "12 is where this rather long text starts"

char* chars(const char* text = LONG_TEXT) { return strcpy(array<char>(256), text); }
const char* cchars(const char* text = LONG_TEXT) { return chars(text); }

template <class T> std::initializer_list<T>& list_of(T element) {
    watch::Object object;
    // A braced list under `new` would die at once, so its two words are set here.
    struct { T* start; size_t size; } words{&make<T>(element), 1};
    return *new std::initializer_list<T>(__builtin_bit_cast(std::initializer_list<T>, words));
}

// `#T` in a table. A container has three elements.
template <class T> T& of() {
#if __cplusplus < 202002L
    return make<T>();
#else
    P key = ptr(), value = ptr();
    if constexpr (requires { typename T::mapped_type; }) {
        const T filled{{key, value}, {key + 1, value}, {key + 2, value}};
        return make<T>(filled);
    } else if constexpr (requires(T container) { container.begin(); T{key, key, key}; }) {
        const T filled{key + 1, key, key + 2};
        return make<T>(filled);
    } else if constexpr (requires(T adaptor) { adaptor.push(key); }) {
        T filled;
        filled.push(key);
        return make<T>(filled);
    } else {
        return make<T>();
    }
#endif
}

// Function objects that hold a pointer, and tell when they are called.
template <class R> struct Callback {
    P captured = ptr();
    R answer{};
    int probe = watch::probe;
    template <class... Arguments> R operator()(Arguments&&...) const {
        watch::last_caller = probe;
        if constexpr (std::is_pointer_v<R>) return (watch::Object(watch::Returned), new int);
        return answer;
    }
};

auto yes() { return Callback<bool>{.answer = true}; }
auto no() { return Callback<bool>{}; }
auto give() { return Callback<P>{}; }

using String = std::string;
using Vector = std::vector<P>;
template <> String& of() { return make<String>(LONG_TEXT); }
