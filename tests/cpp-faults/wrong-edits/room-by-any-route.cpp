// Room is reserved through a reference, in a part of a struct and in a string, and a pointer lasts by it.
#include <cstdio>
#include <string>
#include <vector>

using Rows = std::vector<long>;
void prepare(Rows& rows) { rows.reserve(64); }
void load(Rows& into, Rows from) { from.push_back(0); into = from; }
void grow(Rows& rows) { long& first = rows[0]; rows.resize(32); std::printf("%ld\n", first); }

struct Pool { Rows slots; };
struct Line {
    Line() { text.reserve(500); }
    void start(std::string head) { head += ':'; text = head; }
    std::string text;
};

int main() {
    Rows rows;
    prepare(rows);
    load(rows, {1});
    grow(rows);

    Pool pool, other{{2}};
    prepare(pool.slots);
    pool = other;
    grow(pool.slots);

    Line line;
    line.start(std::string(40, 'h'));
    const char* first = line.text.data();
    line.text.append(300, 'x');
    std::printf("%c\n", *first);
}
