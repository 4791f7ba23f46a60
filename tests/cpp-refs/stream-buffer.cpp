// Model-labelled. A file of its own, since any output here may run the buffer's code.
#include <iostream>
#include <string>
#include <string_view>

using std::string;
static string global(40, 'x');
static void show(std::string_view s) { std::cout << s << '\n'; }

struct Buf : std::streambuf {
    int overflow(int c) override {
        global += char(c);
        return c;
    }
};
static void case_own_stream_buffer() {
    Buf b;
    std::ostream o(&b);
    string y = global;  // expect: copy y
    o << "a";
    show(y);
}

int main() { case_own_stream_buffer(); }
