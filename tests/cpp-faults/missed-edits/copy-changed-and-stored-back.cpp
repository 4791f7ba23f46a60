// An element or a field is copied, changed and stored back.
#include <cstdio>
#include <map>
#include <string>
#include <utility>
#include <vector>

struct Tally { std::vector<int> rows; int count = 0; };

struct Index {
    std::map<std::string, std::vector<std::string>> lists;
    Tally tally;
    void add(const std::string& key, const std::string& word) {
        auto list = lists[key];  // expect: edit
        list.push_back(word);
        lists[key] = list;
    }
    void count(int row) {
        Tally next = tally;  // expect: edit
        if (row > 0) next.rows.push_back(row);
        next.count++;
        tally = std::move(next);
    }
};

int main() {
    Index index;
    index.add("a", "first word of the list");
    for (int round = 0; round < 5; ++round) index.add("a", index.lists["a"][0]), index.count(round);
    std::printf("%s %zu %d\n", index.lists["a"].back().c_str(), index.tally.rows.size(), index.tally.count);
}
