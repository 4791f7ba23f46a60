// A library keeps a pointer into the string that it returns.
// args: main.cpp -- -std=c++20
#include <string>
#include <vector>
std::string next_name();
void show_last();

int main() {
    std::vector<std::string> names;
    std::string name = next_name();
    names.push_back(name);
    names.clear();
    show_last();
}
