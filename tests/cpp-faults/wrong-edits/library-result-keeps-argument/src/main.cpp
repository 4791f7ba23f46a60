// args: src -- -std=c++20 -isystem lib
// build: g++ -std=c++20 -fsanitize=address -isystem lib src/main.cpp lib/lib.cpp
#include <lib.h>
#include <cstdio>
static void save(std::string s) { s.assign(s.size(), '?'); }
static void factory() {
    std::string s(40, 'a');
    auto lexer = make_lexer(s);
    save(s);  // expect: keep s unseen-function
    std::printf("%c\n", lexer->next());
}
static void pimpl() {
    std::string s(40, 'b');
    Parser parser(s);
    save(s);  // expect: keep s unseen-function
    std::printf("%c\n", parser.next());
}
static void bytes() {
    std::string s(40, 'c');
    ByteReader reader(reinterpret_cast<const std::uint8_t*>(s.data()));
    save(s);  // expect: keep s unseen-function
    std::printf("%c\n", reader.next());
}
static void c_struct() {
    std::string s(40, 'd');
    yaml_parser parser;
    yaml_set_input(&parser, reinterpret_cast<const unsigned char*>(s.data()));
    save(s);  // expect: keep s unseen-function
    std::printf("%c\n", *parser.at);
}
static void by_name() {
    std::string s(40, 'e');
    stream_attach(&s);
    save(s);  // expect: keep s unseen-function
    std::printf("%c\n", stream_next());
}
int main() { factory(); pimpl(); bytes(); c_struct(); by_name(); }
