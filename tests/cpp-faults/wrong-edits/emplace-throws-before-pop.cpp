// A call that stores one value may throw what a constructor or a comparison throws, so the pop isn't certain.
#include <bitset>
#include <cstdio>
#include <deque>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
struct Refusing { Refusing() { throw std::invalid_argument("no"); } };
struct Strict {
    bool operator()(const std::string&, const std::string&) const { throw std::invalid_argument("no"); }
};
struct Jobs {
    std::string parse() {
        std::string job = waiting.front();
        bits.emplace(job);
        waiting.pop_front();
        return job;
    }
    std::string start() {
        std::string job = waiting.front();
        running.emplace();
        waiting.pop_front();
        return job;
    }
    void sort() {
        sorted.insert(waiting.front());
        waiting.pop_front();
    }
    std::deque<std::string> waiting{"not a number"};
    std::optional<std::bitset<16>> bits;
    std::optional<Refusing> running;
    std::multiset<std::string, Strict> sorted{"first"};
};
int main() {
    for (int turn = 0; turn < 3; ++turn) {
        Jobs jobs;
        try {
            turn == 0 ? (void)jobs.parse() : turn == 1 ? (void)jobs.start() : jobs.sort();
        } catch (const std::invalid_argument&) {
            std::printf("failed: %s\n", jobs.waiting.front().c_str());
        }
    }
}
