// A move also takes reserved room and an element's neighbour, and a fold repeats it.
#include "each.h"
#include <cstdio>
struct Batch {
    std::vector<int> numbers{1, 2};
    int flush() {
        auto taken = numbers;  // expect: keep numbers reserved
        numbers.clear();
        return ++taken[0];
    }
};
static void reserved_member() {
    Batch batch;
    batch.numbers.reserve(100);
    batch.flush();
    batch.numbers.push_back(1);
    int* first = &batch.numbers[0];
    batch.numbers.push_back(2);
    std::printf("%d\n", *first);
}
static void previous_element() {
    std::vector<std::string> words(2, std::string(40, 'x')), kept;
    for (auto& word : words) {
        if (!kept.empty()) std::puts((&word)[-1].c_str());
        kept.push_back(word);
    }
}
int main() {
    reserved_member();
    previous_element();
    std::vector<std::string> all;
    add_for_each("text", all, 1);
}
