// A class that copies what its unique_ptr owns is proved only for constructions, and what it owns is a part of it
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
template <class T> class Box {
 public:
  Box(T&& value) : p_(std::make_unique<T>(std::move(value))) {}
  Box(const Box& other) : p_(new T(*other.p_)) {}
  Box(Box&& other) : p_(std::move(other.p_)) {}
  Box& operator=(const Box& other) { *p_ = *other.p_; return *this; }
  Box& operator=(Box&&) = default;
  T* operator->() const { return p_.get(); }
 private:
  std::unique_ptr<T> p_;
};
struct Row { std::vector<int> cells{1, 2}; const std::string* title = nullptr; };
struct Special { int n = 0; };
template <> Box<Special>::Box(Box&& other) : p_(std::move(other.p_)) { std::puts("moved"); }
struct Counted { int copies = 0; Counted() = default; Counted(const Counted& o) : copies(o.copies + 1) {} };
template <class T> static void drop(T it) { std::vector<T> all; all.push_back(std::move(it)); }
static void pointer_from_before() {
  Row row;
  int* cell = row.cells.data();
  Box<Row> box(std::move(row));
  drop(box);
  std::printf("%d\n", *cell);
}
class Adopter {
  std::unique_ptr<std::string> p_;
 public:
  explicit Adopter(std::string* given) : p_(given) {}
  Adopter(const Adopter& other) : p_(new std::string(*other.p_)) {}
  Adopter(Adopter&&) = default;
  std::size_t size() const { return p_->size(); }
};
class LateAdopter {
  std::unique_ptr<std::string> p_;
 public:
  LateAdopter() {}
  LateAdopter(const LateAdopter& other) : p_(new std::string(*other.p_)) {}
  LateAdopter(LateAdopter&&) = default;
  void adopt(std::string* given) { p_.reset(given); }
  std::size_t size() const { return p_->size(); }
};
static void adopted_by_the_constructor() {
  auto* text = new std::string(40, 't');
  Adopter box(text);
  drop(box);
  std::printf("%zu\n", text->size());
}
static void adopted_later() {
  auto* text = new std::string(40, 't');
  LateAdopter box;
  box.adopt(text);
  const LateAdopter copy = box;
  *text = "changed";
  std::printf("%zu %zu\n", copy.size(), box.size());
}
static void target_keeps_its_pointee() {
  Box<Row> source(Row{}), target(Row{});
  Row* row = target.operator->();
  target = source;
  std::printf("%zu\n", row->cells.size());
}
static void payload_points_elsewhere() {
  std::string title(40, 't');
  Box<Row> box(Row{{}, &title});
  Box<Row> other = box;
  drop(title);
  std::printf("%zu\n", other->title->size());
}
static void specialised_move() { Box<Special> box(Special{}); Box<Special> other = box; other->n = 1; }
static void payload_counts_copies() {
  Box<Counted> box(Counted{});
  Box<Counted> other = box;
  std::printf("%d\n", other->copies);
}
int main() {
  pointer_from_before();
  adopted_by_the_constructor();
  adopted_later();
  target_keeps_its_pointee();
  payload_points_elsewhere();
  specialised_move();
  payload_counts_copies();
}
