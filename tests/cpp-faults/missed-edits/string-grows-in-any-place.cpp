// A string is assigned a changed copy of itself, behind a reference, a pointer or a key.
#include <cstdio>
#include <map>
#include <string>
#include <vector>

struct Node { std::string text; };
static std::string quoted(const std::string& word) { return '"' + word + '"'; }

static void grow(std::string& out, Node* node, std::vector<std::string>& rows, std::map<int, std::string>& notes,
                 const std::string& word, int at) {
    out = out + "[" + word + "]";  // expect: edit
    out = out + quoted(word) + ",";  // expect: edit
    out = '-' + out;  // expect: edit
    out = word + " " + out;  // expect: edit
    node->text = node->text + word;  // expect: edit
    rows[at + 1] = rows[at + 1] + ';';  // expect: edit
    notes[at] = notes[at] + word;  // expect: edit
    std::puts((out = out + out).c_str());  // expect: edit
}

static std::string line(const std::vector<std::string>& words) {
    std::string text;
    for (const auto& word : words) text = text + ' ' + quoted(word);  // expect: edit
    return text + "\n";  // expect: edit
}

int main() {
    Node node{"node"};
    std::vector<std::string> rows{"a", "b"};
    std::map<int, std::string> notes;
    grow(node.text, &node, rows, notes, node.text, 0);
    std::printf("%s %s %s", node.text.c_str(), notes[0].c_str(), line(rows).c_str());
}
