// A class that copies what its unique_ptr owns is proved only for constructions, and what it owns is a part of it
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
template <class T> class Box {
 public:
  Box(T&& value) : p_(std::make_unique<T>(std::move(value))) {}
  explicit Box(std::unique_ptr<T> given) : p_(std::move(given)) {}
  Box(const Box& other) : p_(new T(*other.p_)) {}
  Box(Box&& other) : p_(std::move(other.p_)) {}
  Box& operator=(const Box& other) { *p_ = *other.p_; return *this; }
  Box& operator=(Box&&) = default;
  void adopt(T* given) { p_.reset(given); }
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
static void adopted_by_the_constructor() {
  auto made = std::make_unique<Row>();
  Row* row = made.get();
  Box<Row> box(std::move(made));
  drop(box);
  std::printf("%d\n", row->cells[0]);
}
static void adopted_later() {
  Box<Row> box(Row{});
  Row* row = new Row;
  box.adopt(row);
  const Box<Row> copy = box;
  row->cells[0] = 7;
  std::printf("%d\n", copy->cells[0]);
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
