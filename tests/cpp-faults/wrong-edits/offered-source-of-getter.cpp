// With --signatures, `name` returns a reference into `user`, from which `store` comes to move. Prints an empty line.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

struct User {
    std::string name() const { return name_; }
    std::string name_;
};
static std::vector<User> users;

void store(const std::string& key, User&& user) {
    users.push_back(user);
    std::puts(key.c_str());
}

int main() {
    User user{"a name that is too long to be short"};
    store(user.name(), std::move(user));
}
