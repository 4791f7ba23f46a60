// The getter becomes const&, so the member no longer extends a temporary: use after free.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
struct Config { std::vector<std::string> paths{"a long string that is on the heap for sure", "a long string that is on the heap for sure"}; };
struct App {
    Config config_;
    Config config() const { return config_; }
};
App load() { return {}; }
int main() {
    for (const std::string& path : load().config().paths) std::puts(path.c_str());
}
