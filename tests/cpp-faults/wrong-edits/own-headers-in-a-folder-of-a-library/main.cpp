// A project keeps its formatters and serialisers in folders that are named after their libraries.
// args: main.cpp -- -std=c++20 -I. -DFMT_HEADER_ONLY
// build: g++ -std=c++20 -fsanitize=address -I. -DFMT_HEADER_ONLY *.cpp
#include "fmt/point.h"
#include "nlohmann/point.h"
static void formatted() {
    std::string old = label;
    auto text = fmt::format("{}", Point());
    std::puts(old.c_str());
}
static void serialised() {
    std::string old = label;
    nlohmann::json j = Point();
    std::puts(old.c_str());
}
int main() {
    formatted();
    serialised();
}
