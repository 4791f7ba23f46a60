// Another build changes the source of each copy, in text that doesn't name the copy.
// build: g++ -std=c++20 -fsanitize=address -DOTHER *.cpp
#include <cstdio>
#include <string>

#ifdef OTHER
#define TOUCH(code) code
#else
#define TOUCH(code)
#endif

static std::string global(40, 'g');
static std::string* aimed;

static void by_name() {
    std::string source(40, 'a');
    const std::string copy = source;  // expect: copy copy
    TOUCH(source[0] = '!');
    std::puts(copy.c_str());
    std::puts(source.c_str());
}

static void by_pointer() {
    std::string source(40, 'a');
    char* first = source.data();
    const std::string copy = source;  // expect: copy copy
#ifdef OTHER
    *first = '!';
#endif
    std::printf("%s %s %c\n", copy.c_str(), source.c_str(), *first);
}

static void by_global_pointer() {
    std::string source(40, 'a');
    aimed = &source;
    const std::string copy = source;  // expect: copy copy
    TOUCH(aimed->clear());
    std::printf("%s %s\n", copy.c_str(), source.c_str());
}

static void by_rebinding() {
    std::string one(40, 'a'), other(40, 'b'), *chosen = &one;
    TOUCH(chosen = &other);
    const std::string copy = *chosen;  // expect: copy copy
    other[0] = '!';
    std::printf("%s %s\n", copy.c_str(), other.c_str());
}

static void as_argument(std::string copy) {  // expect: copy copy
    TOUCH(global[0] = '!');
    std::puts(copy.c_str());
}

struct Holder {
    std::string name = std::string(40, 'h');
    void rename() { name[0] = '!'; }
    void report() {
        const std::string copy = name;  // expect: copy copy
        TOUCH(rename());
        std::puts(copy.c_str());
    }
};

int main() {
    by_name();
    by_pointer();
    by_global_pointer();
    by_rebinding();
    as_argument(global);
    Holder().report();
}
