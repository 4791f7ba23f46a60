// A source has escaped, and something follows that pointer between the copy and the source's end.
#include <cstdio>
#include <cstring>
#include <set>
#include <string>
#include <vector>

const std::string* current;
std::vector<std::string> all;
void show() { std::puts(current->c_str()); }
struct Report { ~Report() { show(); } };
struct Item { explicit Item(std::string own) { own.clear(), show(); } };
struct Holder { const std::string* text; };

void by_call() { std::string s = "call"; current = &s; all.push_back(s); show(); }
void by_destructor() { std::string s = "destructor"; current = &s; Report report; all.push_back(s); }
void by_constructor() { std::string s = "constructor"; current = &s; std::vector<Item> items; items.emplace_back(s); }
void by_other_parameter(Holder& one, Holder& other) {
    std::string s = "parameter";
    one.text = &s;
    all.push_back(s);
    std::puts(other.text->c_str());
}
void by_library() {
    std::string s = "one two";
    std::strtok(s.data(), " ");
    all.push_back(s);
    all.back()[4] = 'x';
    all.emplace_back();
    std::puts(std::strtok(nullptr, " "));
}
void after_goto() {
    std::string s = "goto";
    current = &s;
    all.push_back(s);
    goto done;
done:
    show();
}
void in_handler() {
    std::string s = "handler";
    current = &s;
    try {
        all.push_back(s);
        throw 1;
    } catch (int) {
        show();
    }
}

const char* inside;
std::string returned() { std::string s(40, 'r'); inside = s.c_str(); return s; }
void into_returned_string() {
    std::string s = returned();
    { std::vector<std::string> brief; brief.push_back(s); }
    std::printf("%.5s\n", inside);
}
void passed(std::string s) {
    { std::vector<std::string> brief; brief.push_back(s); }
    std::printf("%.5s\n", inside);
}
void into_passed_string() { std::string s(40, 'p'); inside = s.c_str(); passed(std::move(s)); }

int main() {
    Holder holder;
    by_call(), by_destructor(), by_constructor(), by_other_parameter(holder, holder), by_library(), after_goto(), in_handler();
    into_returned_string(), into_passed_string();
}
