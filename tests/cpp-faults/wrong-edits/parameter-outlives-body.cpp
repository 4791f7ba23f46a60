// A parameter lasts to the end of the caller's statement, where a pointer into it that has escaped still works.
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

std::vector<std::string> all;
const std::string* current;
int add(std::string name) { current = &name; all.push_back(name); return 1; }
void report(int count) { std::printf("%d [%s]\n", count, current->c_str()); }

void consume(std::vector<int> values) { std::vector<int> own = values; own.clear(); }

int main() {
    report(add("name"));
    std::vector<int> values{1};
    int& first = values[0];
    consume(std::move(values)), std::printf("%d\n", first);
}
