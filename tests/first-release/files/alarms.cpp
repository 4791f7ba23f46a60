#include <string>
#include <utility>
void sink(std::string);
void wrong(std::string s) {
    sink(std::move(s));
    sink(s);
}
