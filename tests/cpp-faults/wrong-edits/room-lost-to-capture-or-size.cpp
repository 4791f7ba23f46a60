// Room is lost by a move into a capture, by a target named through a reference, or where a constructor made it.
#include <cstdio>
#include <string>
#include <vector>

void captured() {
    std::vector<int> values;
    values.reserve(9);
    auto job = [values]() mutable { values.push_back(0); };
    job();
    values.clear();
    values.push_back(1);
    int* first = &values[0];
    values.push_back(2);
    std::printf("%d\n", *first);
}
void sized() {
    std::vector<long> values(9);
    auto old = values;
    old[0] = 1;
    values.clear();
    values.push_back(1);
    long* first = &values[0];
    values.push_back(2);
    std::printf("%ld\n", *first);
}
void referred() {
    std::string text, start(30, 'a');
    text.reserve(99);
    std::string& same = text;
    same = start;
    const char* first = text.data();
    text += std::string(30, 'b');
    std::printf("%c\n", *first);
}
int main() { captured(), sized(), referred(); }
