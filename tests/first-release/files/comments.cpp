#include <string>
#include <utility>
void sink(std::string);
void allowed(std::string s) {
    sink(std::move(s));
    sink(s);  // sysm: allow
}
void kept(std::string s, std::string t) {
    sink(s);  // sysm: keep
    sink(t);
}
int reads(const std::string& s) {
    std::string copy = s;
    return copy.size();
}
