// A template's loop copies each element, which is a number in some instantiations.
#include <cstdio>
#include <map>
#include <string>
#include <utility>
#include <vector>

static int weigh(const std::string& text) { return text.size(); }
static int weigh(int number) { return number; }
static int weigh(const std::pair<int, int>& pair) { return pair.first; }

template <class Range> int total(const Range& range) {
    using Count = decltype(range.size());
    Count sum = 0;
    for (auto each : range) sum += weigh(each);  // expect: edit
    return sum;
}

template <class Map> int keys(const Map& map) {
    int sum = 0;
    for (auto [key, value] : map) sum += weigh(key) + value;  // expect: edit
    return sum;
}

int main() {
    int sum = total(std::vector<int>{1}) + total(std::vector<std::string>{"ab"}) + total(std::vector<std::pair<int, int>>(2));
    std::printf("%d\n", sum + keys(std::map<int, int>{{1, 2}}) + keys(std::map<std::string, int>{{"a", 2}}));
}
