// A class has one base twice. Clearing the field of one counts as refilling that of the other.
#include <cstdio>
#include <string>

struct Buffered { std::string text = "text"; };
struct Reader : Buffered {};
struct Writer : Buffered {};
struct Stream : Reader, Writer {
    std::string echo() {
        std::string input = Reader::text;
        Writer::text.clear();
        return input;
    }
};
int main() {
    Stream stream;
    std::string input = stream.echo();
    std::printf("[%s] [%s]\n", input.c_str(), stream.Reader::text.c_str());
}
