// The body of a method that has no model finds the elements through fields that the container's model leaves out.
// build: g++ -std=c++20 -fsanitize=address *.cpp -labsl_throw_delegate -labsl_raw_logging_internal
#include <absl/container/btree_map.h>
#include <cstdio>
#include <string>
using Names = absl::btree_map<int, std::string>;
static void rename_last(Names& names) {
    std::string old = names.at(1);
    names.rbegin()->second = "new";
    std::puts(old.c_str());
}
int main() {
    Names names;
    names[1] = "old";
    rename_last(names);
}
