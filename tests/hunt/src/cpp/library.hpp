#pragma once
#include <algorithm>
#include <any>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <coroutine>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <exception>
#include <forward_list>
#include <functional>
#include <future>
#include <istream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <queue>
#include <ranges>
#include <regex>
#include <set>
#include <span>
#include <stack>
#include <streambuf>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <variant>
#include <vector>

namespace library {
void show(int value);
void show(std::byte value);
void show(const std::string& leaf);
void show(const std::vector<unsigned char>& leaf);
void show(const std::vector<int>& leaf);
void change(char& value);
void change(unsigned char& value);
void change(int& value);
void change(std::byte& value);
void change(std::string& leaf);
void change(std::vector<unsigned char>& leaf);
void change(std::vector<int>& leaf);

class Timer {
    std::function<void()> callback;
public:
    explicit Timer(std::function<void()> callback);
    void fire();
};
}

// True, but sysm can't tell.
bool always();
