// A JSON value that is no array or object is its own only element, so a move from that changes its size.
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

int main() {
    nlohmann::json one = std::string(40, 's');
    std::vector<nlohmann::json> all;
    for (auto it = one.begin(); it != one.end(); ++it) {
        all.push_back(*it);  // expect: keep *it self-pointing
        std::printf("%zu\n", one.size());
    }
}
