// Another build uses each function in a way that its tokens hardly show, and counts on its signature.
// build: g++ -std=c++20 -DOTHER -fsanitize=address *.cpp
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#define MOVE(x) std::move(x)
using Text = std::string;
using Numbers = std::vector<int>;
void show(const Text& it) { std::puts(it.c_str()); }
Text shared(40, 's');

void handed(Text in) { show(in); }
void run(void (*function)(Text)) { function("run"); }
void emptied(Numbers in) { std::printf("%zu\n", in.size()); }
void both(Text one, Text other) { show(one + other); }

struct Growing {
    std::vector<Text> all{shared};
    Text& operator[](std::size_t at) { if (at >= all.size()) all.resize(at + 1); return all[at]; }
} growing;
struct Row { Text cell = shared; Text operator[](int) const { return cell; } } row;
struct Last {
    std::vector<Text> all;
    void operator+=(const Text& given) { shared.clear(); all.push_back(given); }
} last;

void other() {
#ifdef OTHER
    run(handed);
    show(shared);
    Numbers given{1, 2};
    emptied(MOVE(given));
    std::printf("%zu\n", given.size());
    both(growing[9], growing[0]);
    const Text& cell = row[0];
    row.cell.clear();
    show(cell);
    shared = "shared";
    last += shared;
    show(last.all.back());
#endif
}

int main() {
    const Text fixed(40, 'f');
    const Numbers numbers{1};
    handed(fixed), emptied(numbers), both(fixed, fixed);
    std::printf("%s %zu\n", fixed.c_str(), numbers.size());
    show(row[0]);
    last += Text(40, 'l');
    other();
}
