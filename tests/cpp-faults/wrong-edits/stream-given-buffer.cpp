// A stream writes to the buffer that it was given.
#include <cstdio>
#include <sstream>
#include <string>
#include <utility>
using Text = std::string;
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
int main() {
    Text a(40, 'x');
    std::ostringstream o;
    o.rdbuf()->pubsetbuf(&a[0], 40);
    Text c = a;
    o << "hi";
    show(c);
}
