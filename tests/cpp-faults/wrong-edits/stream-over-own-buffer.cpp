// The usual "membuf" idiom: a stream is taken to hold no pointers.
#include <cstdio>
#include <istream>
#include <streambuf>
#include <string>
struct MemoryBuffer : std::streambuf {
    MemoryBuffer(char* data, std::size_t size) { setg(data, data, data + size); }
};
static void save(std::string s) { s += '.'; }
int main() {
    std::string text = "12345 and enough more words to be on the heap";
    MemoryBuffer buffer(text.data(), text.size());
    std::istream in(&buffer);
    save(text);  // expect: keep text used-again
    int n = 0;
    in >> n;
    std::printf("%d\n", n);
}
