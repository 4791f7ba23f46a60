// A source has escaped, but nothing that could follow the pointer runs between the copy and the source's end.
#include <cstdio>
#include <string>
#include <vector>

void ignore(const std::string&) {}
void (*visit)(const std::string&) = ignore;
void add(std::vector<std::string>& all, std::string name) { name += '!', all.push_back(std::move(name)); }

struct Names {
    void gather() {
        for (int count = 40; count < 43; ++count) {
            std::string name(count, 'n');
            visit(name);
            all.push_back(name);  // expect: edit
        }
        std::string last(50, 'l');
        visit(last);
        add(all, last);  // expect: edit
    }
    std::vector<std::string> all;
};

int main() {
    Names names;
    names.gather();
    std::printf("%zu\n", names.all.size());
}
