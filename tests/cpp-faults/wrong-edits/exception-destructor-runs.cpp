// The end of a handler destroys the exception, whose destructor reads or changes the source.
#include <cstdio>
#include <string>
#include <vector>

std::vector<std::string> all;
struct Failure { const std::string& text; ~Failure() { std::printf("[%s]\n", text.c_str()); } };
struct Reset { std::string& text; ~Reset() { text = "reset"; } };

void moved() {
    std::string text = "text";
    try { throw Failure{text}; } catch (const Failure&) { all.push_back(text); }
}
void referred() {
    std::string text = "text";
    std::string before = text;
    try { throw Reset{text}; } catch (const Reset&) {}
    std::printf("%s %s\n", before.c_str(), text.c_str());
}
int main() { moved(), referred(); }
