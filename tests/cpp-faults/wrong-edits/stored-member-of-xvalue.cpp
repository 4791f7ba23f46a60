// A stored parameter becomes a value, and now moves from the member of an xvalue that was only copied.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
struct Names {
    std::vector<std::string> all;
    void add(const std::string& s) { all.push_back(s); }
};
struct Row { std::string name = "a long string that is on the heap for sure"; };
struct Box { Row row; Row&& take() { return std::move(row); } };
int main() {
    Names names;
    names.add(std::string("a long string that is on the heap for sure"));
    Box box;
    names.add(box.take().name);
    std::puts(box.row.name.c_str());
}
