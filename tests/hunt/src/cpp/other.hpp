#pragma once
#include <library.hpp>

inline void show(int value) { std::printf("%d\n", value); }
inline void show(std::byte value) { std::printf("%d\n", static_cast<int>(value)); }
inline void show(const std::string& leaf) { std::printf("[%s]\n", leaf.c_str()); }
inline void show(const std::vector<unsigned char>& leaf) { for (int element : leaf) std::printf("%d ", element); }
inline void show(const std::vector<int>& leaf) { for (int element : leaf) std::printf("%d ", element); }
inline void change(char& value) { ++value; }
inline void change(unsigned char& value) { ++value; }
inline void change(int& value) { ++value; }
inline void change(std::byte& value) { value = static_cast<std::byte>(static_cast<int>(value) + 1); }
inline void change(std::string& leaf) { for (char& element : leaf) ++element; }
inline void change(std::vector<unsigned char>& leaf) { for (unsigned char& element : leaf) ++element; }
inline void change(std::vector<int>& leaf) { for (int& element : leaf) ++element; }

inline void fail() { if (always()) throw 1; }

template <class Action> struct Finally {
    Action action;
    ~Finally() { action(); }
};

#define EVALUATE(...) do { __VA_ARGS__; } while (0)
