// Signatures that can change, of which some would make GCC take a caller's reference for dangling.
#include <string>
#include <utility>
#include <vector>
using Text = std::string;
using List = std::vector<Text>;
struct Entry {
    Text bound() const { return bound_; }  // warns: const Text& bound
    Text plain() const { return plain_; }  // quiet: const Text& plain
    List looped() const { return looped_; }  // warns: const List& looped
    Text measured() const { return measured_; }  // quiet: const Text& measured
    Text bound_, plain_, measured_;
    List looped_;
};
const Entry& same(const Entry& entry, const Text&) { return entry; }
const Text& add_bound(List& all, const Text& item) { all.push_back(item); return all.back(); }  // warns: Text item
const Text& add_plain(List& all, const Text& item) { all.push_back(item); return all.back(); }  // quiet: Text item

size_t getters(const Entry& entry, const Text& name) {
    const Text& bound = same(entry, "host").bound();
    const Text& plain = entry.plain();
    size_t total = same(entry, "host").measured().size();
    for (const Text& each : same(entry, "host").looped()) total += each.size();
    Text local = name;  // quiet: const Text& local
    return total + bound.size() + plain.size() + local.size();
}

size_t parameters(List& all) {
    Text one(40, '1'), other(40, '2');
    size_t total = add_plain(all, one).size();
    const Text& added = add_bound(all, other);
    return total + added.size();
}

int main() {
    List all;
    return getters(Entry(), "name") + parameters(all);
}
