// An exception that nothing catches unwinds nothing, so the terminate handler still sees the escaped source.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

std::vector<std::string> all;
const std::string* current;
void work() { std::string name = "name"; current = &name; all.push_back(name); throw 1; }
int main() {
    std::set_terminate([] { std::printf("[%s]\n", current->c_str()), std::fflush(stdout), std::_Exit(0); });
    work();
}
