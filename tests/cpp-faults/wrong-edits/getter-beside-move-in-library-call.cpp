// With --signatures the getter returns a reference, and the library moves from its object before it copies the result.
#include <cstdio>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

struct User { std::string name_ = "user"; std::string name() const { return name_; } };
struct Job { std::string id_ = "job"; std::string id() const { return id_; } };
struct File { std::string path_ = "file"; std::string path() const { return path_; } };
struct Entry {
    Entry(std::string id, Job job) : id(std::move(id)), job(std::move(job)) {}
    std::string id;
    Job job;
};

int main() {
    User user;
    std::vector<std::pair<User, std::string>> users;
    users.emplace_back(std::move(user), user.name());
    Job job;
    auto entry = std::make_shared<Entry>(job.id(), std::move(job));
    File file;
    auto both = std::make_tuple(file.path(), std::move(file));
    std::printf("[%s] [%s] [%s]\n", users[0].second.c_str(), entry->id.c_str(), std::get<0>(both).c_str());
}
