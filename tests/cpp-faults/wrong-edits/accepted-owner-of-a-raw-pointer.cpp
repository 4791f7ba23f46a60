// With its doubt accepted, a class that owns memory by hand is still changed, and pointed into, through its pointers
// args: --accept hand-written . -- -std=c++20
#include <cstdio>
#include <string>
#include <utility>
#include <vector>
class Any {
 public:
  explicit Any(int n) { u_.list = new std::vector<int>(3, n); }
  Any(const Any& o) { u_.list = new std::vector<int>(*o.u_.list); }
  Any(Any&& o) noexcept : u_(o.u_) { o.u_.list = nullptr; }
  Any& operator=(const Any& o) { *u_.list = *o.u_.list; return *this; }
  ~Any() { delete u_.list; }
  int& front() const { return u_.list->front(); }
 private:
  union { std::vector<int>* list; long number; } u_{};
};
class Chain {
  struct Link { int value; Link* next; };
  Link* head_;
 public:
  Chain() : head_(new Link{1, new Link{2, nullptr}}) {}
  Chain(const Chain& o) : head_(new Link{o.head_->value, new Link{o.head_->next->value, nullptr}}) {}
  Chain(Chain&& o) : head_(std::exchange(o.head_, nullptr)) {}
  ~Chain() { if (head_) delete head_->next; delete head_; }
  int& second() const { return head_->next->value; }
};
struct Logged {
  std::string name = std::string(40, 'n');
  Logged() = default;
  Logged(const Logged&) = default;
  Logged(Logged&&) = default;
  ~Logged() { std::printf("%zu\n", name.size()); }
  std::string& get() { return name; }
};
static void source_changes(Any& a) { Any copy = a; a.front() = 7; std::printf("%d\n", copy.front()); }
static void copy_changes(Any& a) { const Any copy = a; copy.front() = 8; std::printf("%d\n", a.front()); }
static void far_part_changes(Chain& a) { Chain copy = a; a.second() = 7; std::printf("%d\n", copy.second()); }
static void part_changes(Any& a, int& part) { Any copy = a; part = 9; std::printf("%d\n", copy.front()); }
static void parameter_changes(Any copy, Any& a) { a.front() = 5; std::printf("%d\n", copy.front()); }
static void pointed_into() {
  Any a(1);
  int& inner = a.front();
  { std::vector<Any> all; all.push_back(a); }
  std::printf("%d\n", inner);
}
static void pointed_far_into() {
  Chain a;
  int& inner = a.second();
  { std::vector<Chain> all; all.push_back(a); }
  std::printf("%d\n", inner);
}
static void pointed_into_before_a_move() {
  Any a(1);
  int& inner = a.front();
  Any b = std::move(a);
  { std::vector<Any> all; all.push_back(b); }
  std::printf("%d\n", inner);
}
static void assigned_later() {
  std::vector<Any> all;
  Any a(1), b(2);
  all.push_back(a);
  a = b;
}
static std::vector<std::string> names;
static void keep(std::string&& name) { names.push_back(name); }
static void field_is_logged() { Logged it; names.push_back(it.name); }
static void offered_part_is_logged() { Logged it; keep(std::move(it.get())); }
int main() {
  Any a(1);
  Chain chain;
  source_changes(a);
  copy_changes(a);
  far_part_changes(chain);
  part_changes(a, a.front());
  parameter_changes(a, a);
  pointed_into();
  pointed_far_into();
  pointed_into_before_a_move();
  assigned_later();
  field_is_logged();
  offered_part_is_logged();
  std::printf("%zu\n", names[0].size() + names[1].size());
}
