// A method of a temporary gives a reference to another object, and the result is a copy of that.
#include <cstdio>
#include <string>
#include <vector>

#define FIRST return parts[0]

struct Best {
    std::string name;
    std::vector<Best> parts;
    const Best& operator|=(const Best& other) { return other.name < name ? *this : other; }
    Best& first() { return parts[0]; }
    Best& either() {
        if (!parts.empty()) FIRST;
        return *this;
    }
};

struct Shape {
    std::string name;
    virtual Shape& renamed() { return *this; }
};

struct Square : Shape {
    Square() = default;
    Square(const Shape& shape) { name = shape.name + "!"; }
};

static Best better(const Best& left, Best right) { return Best(left) |= right; }
static Best part(const Best& whole) { return Best(whole).first(); }
static Best hidden(const Best& whole) { return Best(whole).either(); }
static Square converted(const Square& square) { return Square(square).renamed(); }

int main() {
    const Best a{"a", {{"part", {}}}}, b{"b", {}};
    std::puts(hidden(a).name.c_str());
    std::printf("%s %s %s\n", better(a, b).name.c_str(), part(a).name.c_str(), converted({}).name.c_str());
}
