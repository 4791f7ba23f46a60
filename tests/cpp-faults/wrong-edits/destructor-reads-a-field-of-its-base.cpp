// A base or a field that has no move of its own still has fields to move from, which the object's destructor reads.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>
static std::vector<std::string> all;
struct Named {
    std::string name = std::string(40, 'n');
    virtual ~Named() = default;
};
struct Logged : Named {
    ~Logged() { std::puts(name.c_str()); }
};
struct Holder {
    Named named;
    ~Holder() { std::puts(named.name.c_str()); }
};
static void keep_base(Named&& named) { all.push_back(named.name); }
static void keep_name(std::string&& name) { all.push_back(name); }
static void keep_inner_name(std::string&& name) { all.push_back(name); }
static void base() { Logged it; keep_base(std::move(it)); }
static void field_of_base() { Logged it; keep_name(std::move(it).name); }
static void field_of_field() { Holder it; keep_inner_name(std::move(it).named.name); }
int main() {
    base();
    field_of_base();
    field_of_field();
    std::printf("%zu\n", all[0].size());
}
