// The step of a fold copies the list so far, to add one element.
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

int main() {
    const std::vector<std::string> words{"a", "bb", "", "ccc"};
    const auto sizes = std::accumulate(words.begin(), words.end(), std::vector<int>(),
        [](const std::vector<int>& done, const std::string& word) {  // expect: edit
            if (word.empty()) return done;
            auto next = done;  // expect: edit
            next.push_back(word.size());
            return next;
        });
    const auto text = std::accumulate(words.begin(), words.end(), std::string(),
        [](const auto& done, const auto& word) { return done.empty() ? word : done + "," + word; });  // expect: edit
    std::printf("%zu %s\n", sizes.size(), text.c_str());
}
