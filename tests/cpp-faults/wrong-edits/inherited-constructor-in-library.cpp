// A library makes an object with a constructor that its class inherits.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
std::string state(40, 'a');
int change() { return state[0]++; }
struct Base {
    Base(const std::string&) { change(); }
    Base(std::string&&) {}
};
struct Derived : Base { using Base::Base; };
int main() {
    std::string name = "name";
    std::string before = state;  // expect: copy before
    auto made = std::make_unique<Derived>(name);
    std::puts(before.c_str());
}
