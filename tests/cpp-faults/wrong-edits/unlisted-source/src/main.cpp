// A source that the database doesn't list, outside the given paths, has another definition and an overrider.
// args: src
// build: g++ -std=c++20 -fsanitize=address src/main.cpp tests/loud.cpp
#include <vector>
#include "notes.h"

int main() {
    std::vector<std::string> all;
    std::string one = "noted", other = "heard";
    note(one);
    listener->hear(other);
    all.push_back(one);
    all.push_back(other);
    flush();
}
