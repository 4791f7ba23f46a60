#include <cstdio>
#include <cstring>
#include <utility>

int copies = 0;

struct Buffer {
    Buffer() : bytes(new char[4000]()) {}
    Buffer(const Buffer& other) : bytes(new char[4000]) {
        std::memcpy(bytes, other.bytes, 4000);
        copies++;
    }
    Buffer(Buffer&& other) noexcept : bytes(std::exchange(other.bytes, nullptr)) {}
    ~Buffer() { delete[] bytes; }
    char* bytes;
};

// Its copies show in the output.
void counted() {
    Buffer shown;
    Buffer other = shown;
    std::printf("%d %d\n", copies, other.bytes[0]);
}

int main(int count, char**) {
    for (int i = 0; i < 100; i++) counted();
    int total = 0;
    for (int i = 0; i < 100; i++) {
        Buffer buffer;
        Buffer taken = buffer;
        total += taken.bytes[i];
        if (count > 5) {
            Buffer last = taken;
            total += last.bytes[0];
        }
    }
    return total;
}
