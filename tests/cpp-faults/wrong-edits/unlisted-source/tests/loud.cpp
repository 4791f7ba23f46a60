#include <cstdio>
#include "../src/notes.h"
static const std::string *noted, *heard;
struct Loud : Listener {
    Loud() { listener = this; }
    void hear(const std::string& text) override { heard = &text; }
} loud;
void note(const std::string& text) { noted = &text; }
void flush() { std::printf("%s %s\n", noted->c_str(), heard->c_str()); }
