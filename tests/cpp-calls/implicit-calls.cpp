// Calls that the text doesn't spell as calls.
#include <algorithm>
#include <compare>
#include <functional>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_set>
#include <variant>
#include <vector>
int note();
struct Loud {
    Loud() { note(); }
    Loud(int) { note(); }
    Loud(const Loud&) { note(); }
    Loud(Loud&&) noexcept { note(); }
    Loud& operator=(const Loud&) { note(); return *this; }
    Loud& operator=(Loud&&) noexcept { note(); return *this; }
    ~Loud() { note(); }
    explicit operator bool() const { return note(); }
    bool operator==(const Loud&) const { return note(); }
    std::strong_ordering operator<=>(const Loud&) const { return note() <=> 0; }
};
template <> struct std::hash<Loud> { size_t operator()(const Loud&) const { return note(); } };
struct Holder { int first; Loud second; Loud third = note(); };
struct Ordered { Loud part; auto operator<=>(const Ordered&) const = default; };
struct Inherits : Loud { using Loud::Loud; Loud more = note(); };
struct Virtual : virtual Loud {};
struct Deeper : Virtual { Deeper() {} };
struct Pooled {
    static void* operator new(size_t size) { note(); return ::operator new(size); }
    static void operator delete(void* block) { note(); ::operator delete(block); }
};
struct Arena {};
void* operator new(size_t size, Arena&) { note(); return ::operator new(size); }
struct Pair { template <size_t> int get() const { return note(); } };
template <> struct std::tuple_size<Pair> : std::integral_constant<size_t, 2> {};
template <size_t I> struct std::tuple_element<I, Pair> { using type = int; };
struct Step {
    int operator*() const { return note(); }
    Step& operator++() { note(); return *this; }
    bool operator==(const Step&) const { return note(); }
};
struct Range {};
Step begin(Range) { note(); return {}; }
Step end(Range) { note(); return {}; }
struct Arrow { Holder* operator->() const { note(); return nullptr; } };
struct Chain { Arrow operator->() const { note(); return {}; } };
int operator""_n(unsigned long long) { return note(); }
void defaults(int = note(), const Loud& = {}) {}
void clean(int*) { note(); }
template <class T> struct Counter { static inline int start = T::next(); };
struct Source { static int next() { return note(); } };
template <class T> int variable = T::other();
struct Other { static int other() { return note(); } };
thread_local Loud per_thread;
Loud global, globals[2];

void omitted_members() { Holder holder{1}; }
void designated() { Holder holder{.first = 1}; }
void parenthesised() { Holder holder(1); }
void omitted_elements() { Loud all[3] = {1}; }
void arrays() { delete[] new Loud[note()]; }
void array_with_list() { delete[] new Loud[3]{1}; }
void copies_array(Loud (&all)[2]) { auto [one, other] = all; }
void captures_array(Loud (&all)[2]) { [all] {}(); }
void captures(Loud loud) { [=] { (void)!loud; }(); }
bool rewritten(const Loud& one, const Loud& other) { return one != other || one < other; }
bool defaulted(const Ordered& one, const Ordered& other) { return one < other || one == other; }
void inherited() { Inherits made(1); }
void virtual_base() { Deeper made; }
void own_allocator() { delete new Pooled; }
void placed(Arena& arena) { new (arena) int(1); }
int binds(Pair pair) { auto [one, other] = pair; return one + other; }
void loops(Range range) { for (int each : range) (void)each; }
int arrows(Chain chain) { return chain->first; }
int literal() { return 1_n; }
void defaulted_arguments() { defaults(); }
void cleans() { __attribute__((cleanup(clean))) int value = 0; }
int statics() { return Counter<Source>::start + variable<Other>; }
bool first_use() { return bool(per_thread); }
void local_static() { static Loud once; }
void throws(const Loud& loud) { throw loud; }
void catches() { try { note(); } catch (Loud loud) {} }
void conditions() { if (Loud loud = 1) {} while (Loud loud = 1) {} }
void switch_head() { switch (note(); 1) {} }
void loop_head(Range range) { for (note(); int each : range) (void)each; }
void variable_length() { char room[note()]; (void)room; }
int short_conditional() { return note() ?: 1; }
int statement_expression() { return ({ Loud loud; note(); }); }
void explicit_destructor(Loud& loud) { loud.~Loud(); }
void lists() { std::vector<Loud> all{1, 2}; }
void grows(std::vector<Loud>& all) { all.resize(3); }
void pushes(std::vector<Loud>& all) { all.emplace_back(1); }
void erases(std::vector<Loud>& all) { all.erase(all.begin()); }
void assigns(std::vector<Loud>& all, const std::vector<Loud>& other) { all = other; }
void sorts(std::vector<Loud>& all) { std::sort(all.begin(), all.end()); }
void swaps(Loud& one, Loud& other) { std::swap(one, other); }
void indexes(std::map<Loud, Loud>& all, const Loud& key) { all[key]; }
void copies_set(std::set<Loud>& all) { auto own = all; }
void lists_set() { std::set<Loud> all{1, 2}; }
void hashes(std::unordered_set<Loud>& all) { all.rehash(9); }
void copies_hashed(std::unordered_set<Loud>& all) { auto own = all; }
void resets(std::optional<Loud>& maybe) { maybe = std::nullopt; }
void alternative(std::variant<int, Loud>& either) { either = 1; }
void tuples() { std::tuple<Loud, int> both; }
void owns() { std::make_unique<Loud>().reset(); }
void shares() { std::make_shared<Loud>(); }
void erased(Loud loud) { std::function<void()> later = [loud] {}; }

struct Quick { size_t operator()(int) const noexcept { return note(); } };
void hashes_again(std::unordered_set<int, Quick>& all) { auto own = all; }
void assigns_hashed(std::unordered_set<int, Quick>& all, std::unordered_set<int, Quick>& other) { all = other; }
auto makes_pooled() { return std::make_unique<Pooled>(); }
void frees_pooled(std::unique_ptr<Pooled>& owner) { owner.reset(); }
void drops_pooled(std::unique_ptr<Pooled>& owner) { auto own = std::move(owner); }
auto makes_inherited() { return std::make_unique<Inherits>(1); }
struct Second { Second() { note(); } };
struct InheritsOne : Loud, Second { using Loud::Loud; };
auto other_base() { return new InheritsOne(1); }
auto abandons_aggregate() { return new Holder{note()}; }
auto abandons_copy(const std::vector<Loud>& all) { return new auto(all); }
auto abandons_array() { return new Loud[2]; }
auto abandons_closure(const Loud& one, const Loud& other) { return [one, other] {}; }
struct Named { Loud first, second; Named(); };
Named::Named() = default;
struct Delegates { Delegates(int) {} Delegates() : Delegates(1) { note(); } ~Delegates() { note(); } };
auto abandons_delegated() { return new Delegates; }
Loud abandons_result() { struct Throws { ~Throws() noexcept(false) { note(); } } local; return Loud(); }
void converts_pair(const std::pair<int, int>& from) { std::pair<Loud, Loud> to = from; }
void fills(std::vector<Loud>& all) { all.assign(2, 1); }
void optional_default(std::optional<Holder>& maybe) { maybe.emplace(); }
void aggregate_in_library(std::vector<Holder>& all) { all.emplace_back(1); }
void compares(std::tuple<Loud>& one, std::optional<Loud>& maybe) { (void)(one < one); (void)(maybe == maybe); }
