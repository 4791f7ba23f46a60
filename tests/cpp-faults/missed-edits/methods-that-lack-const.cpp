// Parameters by value are only read, by methods that aren't const and through iterators that aren't.
#include <cstdio>
#include <string>
#include <vector>

class Table {
  public:
    explicit Table(int n) : rows_(n, std::string(40, 'a')) {}
    int count(char first) {
        int found = 0;
        for (std::vector<std::string>::iterator it = rows_.begin(); it != rows_.end(); ++it) found += (*it)[0] == first;
        return found;
    }
  private:
    std::vector<std::string> rows_;
};

static int inner(Table table, char first) { return table.count(first); }  // expect: edit
static int outer(Table table) { return inner(table, 'a') + inner(table, 'b'); }  // expect: edit

static std::size_t width(std::vector<std::string> words) {  // expect: edit
    std::size_t total = 0;
    for (std::vector<std::string>::iterator it = words.begin(); it != words.end(); ++it) total += it->size();  // expect: edit
    std::vector<std::string>::iterator last;  // expect: edit
    last = words.end();
    return total + (last - words.begin());
}

static std::size_t both(std::vector<std::string> one, std::vector<std::string> other) {  // expect: edit
    std::size_t total = 0;
    std::vector<std::string>::iterator it;  // expect: edit
    for (it = one.begin(); it != one.end(); ++it) total += it->size();
    for (it = other.begin(); it != other.end(); ++it) total += it->size();
    return total;
}

int main() {
    Table table(10);
    const std::vector<std::string> words(3, std::string(40, 'b'));
    std::size_t total = 0;
    for (int i = 0; i < 10; ++i) total += outer(table) + width(words) + both(words, words);
    std::printf("%zu\n", total);
}
