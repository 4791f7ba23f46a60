// With --signatures, `Result` takes its text by value, so `return text;` comes to move it (C++20's implicit move).
// The guard's destructor then prints an empty line.
#include <cstdio>
#include <string>

struct Result {
    Result(const std::string& text) : text_(text) {}
    std::string text_;
};
struct LogOnExit {
    const std::string& text;
    ~LogOnExit() { std::puts(text.c_str()); }
};

Result run() {
    std::string text = "a text that is too long to be short";
    LogOnExit log{text};
    return text;
}

int main() {
    run();
    Result other(std::string(30, 'x'));
}
