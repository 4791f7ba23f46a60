// With --signatures, `Packet` takes `data` by value, so the idle `std::move` empties it before `size()` is read.
// Braces fix that order under every compiler. Prints 0 for 3.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

struct Packet {
    Packet(const std::vector<int>& data, std::size_t size) : data_(data), size_(size) {}
    std::vector<int> data_;
    std::size_t size_;
};

int main() {
    std::vector<int> data{1, 2, 3};
    Packet packet{std::move(data), data.size()};
    std::printf("%zu\n", packet.size_);
}
