// With --signatures the getter returns a reference into what the library call destroys or overwrites before it has read it.
#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

struct Node { std::vector<Node> kids; std::string text; std::vector<Node> children() const { return kids; } };
struct Session { std::string user = std::string(30, 'u'); std::string name() const { return user; } };
struct Text { std::string own = "text"; std::string get() const { return own; } };

int main() {
    Text text;
    std::string old = std::exchange(text.own, text.get());
    std::printf("[%s] [%s]\n", old.c_str(), text.own.c_str());
    std::optional<Session> session = Session();
    session.emplace(session->name());
    std::puts(session->user.c_str());
    Node root;
    root.kids.resize(2);
    root.kids[0].kids.resize(2);
    root.kids[0].kids[0].kids.resize(9);
    root.kids[0].kids[1].text = "leaf";
    root.kids = root.kids[0].children();
    std::puts(root.kids[1].text.c_str());
}
