// A `shared_ptr` that owns null, as a scope guard, runs a deleter that follows an escaped pointer.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

std::vector<std::string> all;
const std::string* current;
int main() {
    std::string name = "name";
    current = &name;
    std::shared_ptr<void> guard(nullptr, [](void*) { std::printf("[%s]\n", current->c_str()); });
    all.push_back(name);
}
