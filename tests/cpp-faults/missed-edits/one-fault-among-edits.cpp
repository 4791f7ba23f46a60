// One edit in each function adds a warning, doesn't compile or picks another overload. The others are still made.
#include <cstdio>
#include <string>

struct Record { std::string a, b; };
static int weigh(std::string text) { return text.size(); }  // expect: edit
static int pick(const char*) { return 1; }
static int pick(char*) { return 2; }

static int warns(const Record& record) {
    std::string a = record.a;  // expect: edit
    std::string unused = record.b;
    return weigh(a) + a.size();
}

static int breaks(const Record& record) {
    std::string a = record.a;  // expect: edit
    std::string b = record.b;
    std::string c = record.b;  // expect: edit
    std::string::iterator start = b.begin();
    return *start + weigh(a) + a.size() + c.size();
}

static int differs(const Record& record) {
    std::string a = record.a;  // expect: edit
    std::string b = record.b;
    std::string c = record.b;  // expect: edit
    return pick(b.data()) + weigh(a) + a.size() + c.size();
}

int main() {
    const Record record{"a", "b"};
    std::printf("%d\n", warns(record) + breaks(record) + differs(record));
}
