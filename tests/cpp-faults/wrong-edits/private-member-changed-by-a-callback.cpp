// Unknown code can't name a private member, but it can call the program back, which may change the member or its object.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

static std::string text(char c) { return std::string(40, c); }
static void (*hook)();

class ByMethod {
    std::string name_;
  public:
    ByMethod(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
    void rename() { name_ = text('b'); }
};
static void run(const ByMethod*) { static ByMethod it; hook = [] { it.rename(); }; it.report(); }

class ByAssignment {
    std::string name_;
  public:
    ByAssignment(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByAssignment*) { static ByAssignment it; hook = [] { it = ByAssignment('b'); }; it.report(); }

class ByMove {
    std::string name_;
  public:
    ByMove(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByMove*) { static ByMove it; hook = [] { ByMove taken = std::move(it); }; it.report(); }

class ByDelete {
    std::string name_;
  public:
    ByDelete(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByDelete*) { static auto* it = new ByDelete; hook = [] { delete it; }; it->report(); }

class ByReset {
    std::string name_;
  public:
    ByReset(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByReset*) { static auto it = std::make_unique<ByReset>(); hook = [] { it.reset(); }; it->report(); }

class ByLastShare {
    std::string name_;
  public:
    ByLastShare(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByLastShare*) { static auto it = std::make_shared<ByLastShare>(); hook = [] { it = nullptr; }; it->report(); }

class ByClear {
    std::string name_;
  public:
    ByClear(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByClear*) { static std::vector<ByClear> all(1); hook = [] { all.clear(); }; all[0].report(); }

class ByAlgorithm {
    std::string name_;
  public:
    ByAlgorithm(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByAlgorithm*) { static ByAlgorithm all[1]; hook = [] { std::fill(all, all + 1, ByAlgorithm('b')); }; all[0].report(); }

class ByGetter {
    std::string name_;
  public:
    ByGetter(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
    std::string& name() { return name_; }
};
static void run(const ByGetter*) { static ByGetter it; static std::string& name = it.name(); hook = [] { name = text('b'); }; it.report(); }

class ByElement {
    std::string name_;
  public:
    ByElement(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
    static void rename(std::vector<ByElement>& all) { all[0].name_ = text('b'); }
};
static void run(const ByElement*) { static std::vector<ByElement> all(1); hook = [] { ByElement::rename(all); }; all[0].report(); }

class ByMemberPointer {
    std::string name_;
  public:
    ByMemberPointer(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
    static auto member() { return &ByMemberPointer::name_; }
};
static void run(const ByMemberPointer*) { static ByMemberPointer it; hook = [] { it.*ByMemberPointer::member() = text('b'); }; it.report(); }

class ByBase {
    std::string name_;
  public:
    ByBase(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
struct Base { virtual ~Base() = default; };
struct Derived : Base { ByBase part; };
static void run(const ByBase*) { auto* whole = new Derived; static Base* base = whole; hook = [] { delete base; }; whole->part.report(); }

class ByErasure {
    std::string name_;
  public:
    ByErasure(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const ByErasure*) { static std::function<void()> task = [it = ByErasure()] { it.report(); }; hook = [] { task = nullptr; }; task(); }

class BySwap {
    std::string name_;
  public:
    BySwap(char c = 'a') : name_(text(c)) {}
    void report() const { std::string name = name_; hook(); std::puts(name.c_str()); }
};
static void run(const BySwap*) { static BySwap it, other('b'); hook = [] { std::swap(it, other); }; it.report(); }

class Lender {
    std::string name_ = text('a');
    void report(std::string& lent) const { std::string name = name_; lent = text('b'); std::puts(name.c_str()); }
  public:
    void run() { report(name_); }
};

class Heir {
    std::vector<int> numbers_;
  public:
    explicit Heir(std::vector<int> numbers) : numbers_(std::move(numbers)) {}
    void report() const { std::vector<int> numbers = numbers_; hook(); std::printf("%d\n", numbers[0]); }
};
static void run(const Heir*) {
    std::vector<int> numbers{1};
    static int* first = numbers.data();
    static Heir it(std::move(numbers));
    hook = [] { *first = 2; };
    it.report();
}

template <class... T> void run_all() { (run(static_cast<const T*>(nullptr)), ...); }

int main() {
    run_all<ByMethod, ByAssignment, ByMove, ByDelete, ByReset, ByLastShare, ByClear>();
    run_all<ByAlgorithm, ByGetter, ByElement, ByMemberPointer, ByBase, ByErasure, BySwap, Heir>();
    static Lender lender;
    lender.run();
}
