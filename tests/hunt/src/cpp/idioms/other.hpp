#pragma once
#include <library.hpp>

struct Record {
    int id = 0;
    std::string name;
    void clear() { id = 0; name.clear(); }
    bool operator<(const Record& other) const { return id < other.id; }
};

inline std::string text(int seed) { return std::string(40, static_cast<char>('a' + seed)); }
inline std::vector<int> numbers(int seed) { return std::vector<int>(4, seed); }
inline Record record(int seed) { return Record{seed, text(seed)}; }

inline void show(int value) { std::printf("%d\n", value); }
inline void show(const std::string& value) { std::printf("[%s]\n", value.c_str()); }
inline void show(const Record& value) { show(value.name); }
template <class T> void show(const std::vector<T>& all) { for (const T& each : all) show(each); }
template <class T> void show(const std::deque<T>& all) { for (const T& each : all) show(each); }
template <class T> void show(const std::list<T>& all) { for (const T& each : all) show(each); }

inline void change(int& value) { ++value; }
inline void change(std::string& value) { for (char& each : value) ++each; }
inline void change(Record& value) { change(value.name); }
template <class T> void change(std::vector<T>& all) { for (T& each : all) change(each); }
template <class T> void change(std::deque<T>& all) { for (T& each : all) change(each); }
template <class T> void change(std::list<T>& all) { for (T& each : all) change(each); }

inline void fail() { if (always()) throw 1; }
