#include <cstdio>
#include <string>
static const char* last;
std::string next_name() {
    std::string name(40, 'n');
    last = name.c_str();
    return name;
}
void show_last() { std::printf("%.5s\n", last); }
