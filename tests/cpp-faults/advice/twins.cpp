// Each of these looks like a case for advice, but its copy is cheap or needed
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>
using Lines = std::vector<std::string>;

namespace conversions {
using Cell = std::variant<int, Lines>;
std::size_t weight(const Cell& cell) { return cell.index(); }
struct Base {};
struct Derived : Base {};
bool is_set(const std::shared_ptr<Base>& base) { return base != nullptr; }
std::size_t run(const Cell& cell, const std::shared_ptr<Derived>& derived) {
  return weight(cell) + weight(3) + weight(Lines(3)) + is_set(derived);
}
}  // namespace conversions

namespace fields {
struct Edited { Lines lines; };
struct Snapshot { Lines lines; };
struct Named { std::string name; };
struct Once { Lines lines; };
Edited edited(const Lines& lines) { return Edited{lines}; }
Snapshot snapshot(const Lines& lines) { return Snapshot{lines}; }
Named named(const std::string& name) { return Named{name}; }
Once once(const Lines& lines) { return Once{lines}; }
std::size_t run(const Lines& fixed, const std::string& name) {
  std::size_t sum = once(fixed).lines.size();
  Lines growing;
  for (int i = 0; i < 3; ++i) {
    Edited own = edited(fixed);
    own.lines.push_back("more");
    Snapshot before = snapshot(growing);
    growing.push_back("more");
    sum += own.lines.size() + before.lines.size() + named(name).name.size();
  }
  return sum;
}
}  // namespace fields

namespace boxes {
struct Store {
  std::shared_ptr<Lines> changed(int id) const { return std::make_shared<Lines>(all.at(id)); }
  std::shared_ptr<Lines> kept(int id) const { return std::make_shared<Lines>(all.at(id)); }
  std::optional<Lines> locked(int id) {
    std::lock_guard<std::mutex> lock(mutex);
    return all.at(id);
  }
  std::optional<Lines> made(int id) const {
    if (id < 0) return Lines(1);
    return all.at(id);
  }
  std::map<int, Lines> all;
  std::mutex mutex;
};
std::shared_ptr<Lines> last;
std::size_t run(Store& store) {
  std::size_t sum = store.changed(1)->size() + store.kept(1)->size() + store.locked(1)->size() + store.made(1)->size();
  const auto own = store.changed(1);
  own->clear();
  last = store.kept(1);
  return sum;
}
}  // namespace boxes

namespace getters {
struct Word {
  const std::string& text() const { return text_; }
  const std::string& global() const { static const std::string all; return all; }
  std::string text_;
};
std::string run(const Word& lasting) {
  Word again, viewed, looped;
  const std::string& view = viewed.text();
  std::string all = again.text() + "!";
  all += viewed.text() + "!";
  all += lasting.text() + "!";
  all += Word().global() + "!";
  for (int i = 0; i < 3; ++i) all += looped.text() + "!";
  return all + view + again.text();
}
}  // namespace getters

namespace reserves {
std::size_t run(std::vector<Lines>& rows, const Lines& more) {
  Lines all, reused;
  all.reserve(all.size() + more.size());
  for (auto& row : rows) {
    Lines fresh = more;
    fresh.reserve(fresh.size() + 1);
    row.reserve(row.size() + more.size());
    all.reserve(2 * all.size() + more.size());
    reused.clear();
    reused.reserve(reused.size() + more.size());
  }
  return all.size();
}
}  // namespace reserves

namespace sinks {
struct Item { std::string text, more; std::shared_ptr<int> share; };
std::vector<Item> items;
Lines words;
void small(std::string word) { words.push_back(std::move(word)); }
void fresh(Item item) { items.push_back(std::move(item)); }
void cold(Item item) { items.push_back(std::move(item)); }
void changed(Item item) { item.text += '.'; items.push_back(std::move(item)); }
void run(const Item& item) {
  cold(item);
  for (int i = 0; i < 3; ++i) {
    small(item.text);
    fresh(Item{});
    changed(item);
  }
}
}  // namespace sinks

int main() {}
