// A queue calls the function that orders it.
#include <cstdio>
#include <queue>
#include <string>
#include <utility>
#include <vector>
using Text = std::string;
using V = std::vector<int>;
#define LONG_TEXT "a long string that lives on the heap, really"
void show(const Text& s) { std::printf("[%s]", s.c_str()); }
Text g = LONG_TEXT;
bool cmp(int a, int b) {
    g = "z";
    return a < b;
}
int main() {
    std::priority_queue<int, V, bool (*)(int, int)> q(cmp);
    q.push(1);
    Text c = g;
    q.emplace(2);
    show(c);
}
