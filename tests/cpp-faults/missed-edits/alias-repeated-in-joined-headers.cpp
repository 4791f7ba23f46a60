// Headers that were joined into one keep their guards, and each has the same alias. It means one type in every build.
#include <cstdio>
#include <string>
#include <vector>

#ifndef FIRST_PART
#define FIRST_PART
using Text = std::string;
#endif
#ifndef SECOND_PART
#define SECOND_PART
using Text = std::string;
#endif

int main() {
    std::vector<Text> all;
    Text name(40, 'n');
    all.push_back(name);  // expect: edit
    std::puts(all[0].c_str());
}
