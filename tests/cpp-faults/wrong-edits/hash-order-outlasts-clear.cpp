// A table that is cleared keeps its buckets, and so its order.
#include <cstdio>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>
using Text = std::string;
void show_number(long n) { std::printf("%ld ", n); }
int main() {
    std::vector<std::unordered_map<int, int>> out;
    std::unordered_map<int, int> m;
    for (int i = 0; i < 100; i++) m[i] = i;
    out.push_back(m);
    m.clear();
    for (int i : {1, 2, 14}) m[i] = 1;
    for (auto& p : m) show_number(p.first);
}
