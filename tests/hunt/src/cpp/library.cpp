#include <library.hpp>

namespace library {
void show(int value) { std::printf("%d\n", value); }
void show(std::byte value) { std::printf("%d\n", static_cast<int>(value)); }
void show(const std::string& leaf) { std::printf("[%s]\n", leaf.c_str()); }
void show(const std::vector<unsigned char>& leaf) { for (int element : leaf) std::printf("%d ", element); }
void show(const std::vector<int>& leaf) { for (int element : leaf) std::printf("%d ", element); }
void change(char& value) { ++value; }
void change(unsigned char& value) { ++value; }
void change(int& value) { ++value; }
void change(std::byte& value) { value = static_cast<std::byte>(static_cast<int>(value) + 1); }
void change(std::string& leaf) { for (char& element : leaf) ++element; }
void change(std::vector<unsigned char>& leaf) { for (unsigned char& element : leaf) ++element; }
void change(std::vector<int>& leaf) { for (int& element : leaf) ++element; }

Timer::Timer(std::function<void()> callback) : callback(std::move(callback)) {}
void Timer::fire() { callback(); }
}

bool always() { return true; }
