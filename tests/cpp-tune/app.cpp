// Each mark says what `sysm tune --signatures` does with the edit on its line.
#include <cstdio>
#include <string>
#include <vector>

#include "text.h"

std::vector<std::string> kept;

void never() {
    std::string unused(40, 'n');
    kept.push_back(unused);  // cold
}

void fill() {
    std::string once(40, 'o');
    kept.push_back(once);  // idle
    for (int i = 0; i < 300; i++) {
        std::string row(100, 'r');
        kept.push_back(row);  // pays
    }
    // The move gives away a buffer that has to grow again.
    std::string line;
    for (int i = 0; i < 300; i++) {
        line.clear();
        for (int j = 0; j < 20; j++) line += "0123456789";
        kept.push_back(line);  // slower
    }
}

int main(int count, char**) {
    if (count > 5) never();
    fill();
    size_t total = 0;
    for (std::string each : kept) {  // pays
        total += each.size();
    }
    const std::string word(60, 'w');
    for (int i = 0; i < 500; i++) {
        total += width(word);
    }
    std::printf("%zu\n", total);
}
