// Variables that can be const&, of which GCC would take some for dangling.
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
using Text = std::string;
using Table = std::map<Text, Text>;
struct Entry {
    Text key;
    const Text& name() const { return key; }
    const Text& name_or(const Text&) const { return key; }
    static const Text& key_of(const Entry& entry, const Text&) { return entry.key; }
    unsigned bits : 3;
};
struct Derived : Entry {};
struct Handle {
    const Entry* entry;
    const Text& name() const { return entry->key; }
    const Text& operator*() const { return entry->key; }
    const Entry* operator->() const { return entry; }
};
enum Colour { red };
const Text& lookup(const Table& table, const Text& key) { return table.at(key); }
const Text& by_value(const Table& table, const char* key) { return table.at(key); }
const Text& by_copy(const Table& table, Text key) { return table.at(key += "."); }
const Text& by_view(const Table& table, std::string_view key) { return table.at(Text(key)); }
const Text& pick(const Entry& entry, const long&) { return entry.key; }
const Text& mask(const Entry& entry, const unsigned&) { return entry.key; }
const Text& paint(const Entry& entry, const Colour&) { return entry.key; }
const Text& defaulted(const Entry& entry, const Text& = "none") { return entry.key; }
const Entry& same(const Entry& entry, const Text&) { return entry; }
const Text& operator%(const Entry& entry, const Text&) { return entry.key; }
Handle handle(const Entry& entry) { return {&entry}; }
Entry blank() { return {}; }
template <class T> const Text& generic(const Entry& entry, T&&) { return entry.key; }

size_t arguments(const Table& table, const Text& key, const Entry& entry, int small, long large) {
    size_t total = 0;
    { Text v = lookup(table, "host"); total += v.size(); }  // warns: const Text& v
    { Text v = lookup(table, key); total += v.size(); }  // quiet: const Text& v
    { Text v = lookup(table, key + "."); total += v.size(); }  // warns: const Text& v
    { Text v = by_value(table, "host"); total += v.size(); }  // quiet: const Text& v
    { Text v = by_copy(table, key); total += v.size(); }  // warns: const Text& v
    { Text v = by_view(table, key); total += v.size(); }  // quiet: const Text& v
    { Text v = lookup(table, lookup(table, "host")); total += v.size(); }  // warns: const Text& v
    { Text v = lookup(table, entry.key); total += v.size(); }  // quiet: const Text& v
    { Text v = lookup(table, entry.name()); total += v.size(); }  // quiet: const Text& v
    { Text v = lookup(table, blank().key); total += v.size(); }  // warns: const Text& v
    { Text v = lookup(table, small ? key : entry.key); total += v.size(); }  // quiet: const Text& v
    { Text v = lookup(table, small ? key : "host"); total += v.size(); }  // warns: const Text& v
    { Text v = lookup(table, {}); total += v.size(); }  // warns: const Text& v
    { Text v = lookup(table, Text("host")); total += v.size(); }  // warns: const Text& v
    { Text v = pick(entry, 1); total += v.size(); }  // warns: const Text& v
    { Text v = pick(entry, large); total += v.size(); }  // quiet: const Text& v
    { Text v = pick(entry, small); total += v.size(); }  // warns: const Text& v
    { Text v = pick(entry, large + 1); total += v.size(); }  // warns: const Text& v
    { Text v = mask(entry, entry.bits); total += v.size(); }  // warns: const Text& v
    { Text v = paint(entry, red); total += v.size(); }  // warns: const Text& v
    { Text v = defaulted(entry); total += v.size(); }  // warns: const Text& v
    { Text v = defaulted(entry, key); total += v.size(); }  // quiet: const Text& v
    { Text v = entry % "host"; total += v.size(); }  // warns: const Text& v
    { Text v = generic(entry, 1); total += v.size(); }  // warns: const Text& v
    { Text v = generic(entry, "host"); total += v.size(); }  // quiet: const Text& v
    { Text v = small ? key : lookup(table, "host"); total += v.size(); }  // warns: const Text& v
    { Text v(lookup(table, "host")); total += v.size(); }  // warns: const Text& v
    { Text v{lookup(table, "host")}; total += v.size(); }  // warns: const Text& v
    return total;
}

size_t objects(const Table& table, const Entry& entry, const Derived& derived, const std::vector<Text>& all) {
    size_t total = 0;
    { Text v = table.at("host"); total += v.size(); }  // quiet: const Text& v
    { Text v = entry.name_or("host"); total += v.size(); }  // quiet: const Text& v
    { Text v = Entry::key_of(entry, "host"); total += v.size(); }  // warns: const Text& v
    { Text v = derived.name(); total += v.size(); }  // quiet: const Text& v
    { Text v = same(entry, "host").name(); total += v.size(); }  // warns: const Text& v
    { Text v = same(entry, "host").key; total += v.size(); }  // quiet: const Text& v
    { Text v = *handle(entry); total += v.size(); }  // quiet: const Text& v
    { Text v = handle(entry)->name(); total += v.size(); }  // quiet: const Text& v
    { Text v = *all.begin(); total += v.size(); }  // quiet: const Text& v
    { Text v = table.find("host")->second; total += v.size(); }  // quiet: const Text& v
    return total;
}

template <class T> size_t instantiated(const T& table) {
    Text v = lookup(table, "host");  // warns: const Text& v
    return v.size();
}
size_t instantiates(const Table& table) { return instantiated(table); }

size_t in_a_lambda(const Table& table) {
    return [&] { Text v = lookup(table, "host"); return v.size(); }();  // warns: const Text& v
}
