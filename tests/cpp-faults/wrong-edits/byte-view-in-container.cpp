// A char or byte view of a buffer of another element type is dropped when the library stores it.
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>
static void send(std::vector<std::uint8_t> packet) { packet.push_back(0); }
static void save(std::string s) { s += '.'; }
struct Slice { const std::uint8_t* data; std::size_t size; };
static void fields() {
    std::vector<std::uint8_t> packet(40, 'A');
    std::vector<std::string_view> fields;
    fields.emplace_back(reinterpret_cast<const char*>(packet.data()), 4);
    send(packet);  // expect: keep packet used-again
    std::printf("%c\n", fields[0][0]);
}
static void gather() {
    std::string body(40, 'B');
    std::vector<std::span<const std::byte>> chunks;
    chunks.push_back(std::as_bytes(std::span(body)));
    save(body);  // expect: keep body used-again
    std::printf("%c\n", static_cast<char>(chunks[0][0]));
}
static void braces() {
    std::string body(40, 'C');
    Slice slice{(std::uint8_t*)body.data(), body.size()};
    save(body);  // expect: keep body used-again
    std::printf("%c\n", slice.data[0]);
}
int main() { fields(); gather(); braces(); }
