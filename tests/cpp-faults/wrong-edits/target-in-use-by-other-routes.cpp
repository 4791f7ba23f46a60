// A copy assignment keeps the target's buffer and a move frees it. The old pointer is in a field or a caller, or the target is an element.
#include <cstdio>
#include <vector>

struct Buffer {
    std::vector<int> values{1, 2};
    int* cursor = values.data();
    void reload() { std::vector<int> fresh{3, 4}; values = fresh; std::printf("%d\n", *cursor); }
};
struct Model { std::vector<int> values{1, 2}; void set(std::vector<int> fresh) { values = fresh; } };
void field() { Buffer buffer; buffer.reload(); }
void caller() { Model model; int& first = model.values[0]; model.set({5, 6}); std::printf("%d\n", first); }
void element() {
    std::vector<std::vector<int>> rows{{1, 2}};
    std::vector<int> row{7, 8};
    int& first = rows[0][0];
    rows[0] = row;
    std::printf("%d\n", first);
}
int main() { field(), caller(), element(); }
