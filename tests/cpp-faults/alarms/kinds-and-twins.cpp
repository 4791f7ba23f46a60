// Other forms of what the files beside this one show, each near one that looks the same and isn't.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

using std::string;
using Numbers = std::vector<int>;
bool coin();
void sink(string);
void store(Numbers);
void show(const string&);
struct Job {
    string name;
};

string returned_text(string s) {
    sink(std::move(s));
    return s;  // expect: use-after-move s
}
std::optional<Job> returned_in_a_wrapper(Job job) {
    Job other = std::move(job);
    return job;  // expect: use-after-move job
}
void thrown(string s) {
    sink(std::move(s));
    throw s;  // expect: use-after-move s
}
std::unique_ptr<Job> returned_null(std::unique_ptr<Job> job) {
    auto other = std::move(job);
    return job;  // expect: clean
}
void arrow_on_a_share(std::shared_ptr<Job> job) {
    auto other = std::move(job);
    show(job->name);  // expect: use-after-move job
}
void tested_share(std::shared_ptr<Job> job) {
    std::shared_ptr<Job> other;
    if (coin()) other = std::move(job);
    if (job) show(job->name);  // expect: clean
}
struct Owner {
    std::shared_ptr<Job> job;
    void member_share() {
        auto other = std::move(job);
        show((*job).name);  // expect: use-after-move job
    }
};

int pointer_to_elements(Numbers rows) {
    const int* first = rows.data();
    store(std::move(rows));
    return *first;  // expect: use-after-move rows
}
int iterator(Numbers rows) {
    auto it = rows.begin();
    store(std::move(rows));
    return *it;  // expect: use-after-move rows
}
int loop_over_a_view(Numbers rows) {
    std::span<const int> all = rows;
    store(std::move(rows));
    for (int each : all) return each;  // expect: use-after-move rows
    return 0;
}
char method_of_a_view(string s) {
    std::string_view view = s;
    sink(std::move(s));
    if (view.empty()) return 0;  // expect: clean
    return view[0];              // expect: use-after-move s
}
int elements_have_a_new_owner(Numbers rows) {
    std::span<const int> all = rows;
    Numbers kept = std::move(rows);
    return all.front();  // expect: clean
}
static Numbers archive;
static void keep(Numbers rows) { archive = std::move(rows); }
int callee_keeps_the_elements(Numbers rows) {
    const int* first = rows.data();
    keep(std::move(rows));
    return first[0];  // expect: clean
}
void send(Numbers owner, std::span<const int> part);
void view_goes_with_its_owner(Numbers rows) {
    std::span<const int> all = rows;
    send(std::move(rows), all);  // expect: clean
}

void share_is_the_flag(string s) {
    std::shared_ptr<string> boxed;
    if (coin()) boxed = std::make_shared<string>(std::move(s));
    if (boxed == nullptr) show(s);  // expect: clean
}
void plain_pointer_is_the_flag(string s) {
    string* boxed = nullptr;
    if (coin()) boxed = new string(std::move(s));
    if (!boxed) show(s);  // expect: clean
}
void function_is_the_flag(string s) {
    std::function<void()> later;
    if (coin()) later = [t = std::move(s)] { show(t); };
    if (!later) show(s);  // expect: clean
}
void flag_of_the_other_branch(string s) {
    std::optional<int> refusal;
    if (coin()) sink(std::move(s));
    else refusal = 1;
    if (refusal.has_value()) show(s);  // expect: clean
}
void size_is_the_flag(string s, std::map<int, string>& all) {
    if (coin()) all[1] = std::move(s);
    if (all.size() == 0) show(s);  // expect: clean
}
void flag_the_wrong_way_round(string s) {
    std::vector<string> queued;
    if (coin()) queued.push_back(std::move(s));
    if (!queued.empty()) show(s);  // expect: use-after-move s
}
void flag_is_reset(string s) {
    std::unique_ptr<string> boxed;
    if (coin()) boxed = std::make_unique<string>(std::move(s));
    boxed.reset();
    if (!boxed) show(s);  // expect: use-after-move s
}
void load(Numbers&);
void filled_by_a_callee(string s) {
    Numbers rows;
    load(rows);
    if (rows.size() > 0)
        for (int each : rows) sink(std::move(s));  // expect: use-after-move s
}
void counted_up_to_the_last_round(string s, std::vector<string>& slots) {
    std::size_t done = 0;
    for (auto& slot : slots) {
        if (++done == slots.size()) slot = std::move(s);  // expect: clean
        else slot = s;                                    // expect: clean
    }
}
void one_round_too_early(string s, std::vector<string>& slots) {
    std::size_t left = slots.size();
    for (auto& slot : slots) {
        if (--left == 1) slot = std::move(s);
        else show(s);  // expect: use-after-move s
    }
}
void first_cell_only(string s, int rows, int columns) {
    for (int i = 0; i < rows; ++i)
        for (int j = 0; j < columns; ++j)
            if (i == 0 && j == 0) sink(std::move(s));  // expect: clean
}
void after_a_long_loop(string s) {
    sink(std::move(s));
    for (int i = 0; i < 1000000; ++i) coin();
    show(s);  // expect: use-after-move s
}
void reals_overlap(string s, double x) {
    if (x > 0) sink(std::move(s));
    if (x < 1) show(s);  // expect: use-after-move s
}
void negative_reals(string s, float x) {
    if (x < -1.5f) sink(std::move(s));
    if (x >= -1) show(s);  // expect: clean
}
void value_of_a_moved_optional(std::optional<string> o) {
    auto other = std::move(o);
    if (o != std::nullopt)  // expect: clean
        show(*o);           // expect: use-after-move o
}
void alternative_of_a_moved_variant(std::variant<int, string> v) {
    auto other = std::move(v);
    if (std::holds_alternative<string>(v))  // expect: clean
        show(std::get<string>(v));          // expect: use-after-move v
}

struct Status {
    bool ok() const;
};
Status offer(string&&);
void refused_with_a_status(string s) {
    if (!offer(std::move(s)).ok()) show(s);  // expect: clean
}
void refusal_is_ignored(string s) {
    offer(std::move(s));
    show(s);  // expect: use-after-move s
}
static std::optional<int> always_takes(string&& s) {
    if (coin()) throw 1;
    sink(std::move(s));
    return coin();
}
void never_refused(string s) {
    if (!always_takes(std::move(s))) show(s);  // expect: use-after-move s
}
static void passes_on(string&& s) { always_takes(std::move(s)); }
void refused_further_down(string s) {
    try {
        passes_on(std::move(s));
    } catch (int) {
        return show(s);  // expect: clean
    }
    show(s);  // expect: use-after-move s
}
static void takes_then_throws(string&& s) {
    string own = std::move(s);
    throw own.size();
}
void taken_before_the_exception(string s) {
    try {
        takes_then_throws(std::move(s));
    } catch (...) {
        show(s);  // expect: use-after-move s
    }
}

template <class F> void twice(F&& f) { f(), std::forward<F>(f)(); }
template <class F> void by_way_of(F f) { twice(std::move(f)); }
template <class F> void either(F f) { coin() ? f() : f(); }
void called_again_further_down(string s) {
    auto attempt = [s]() mutable { sink(std::move(s)); };  // expect: use-after-move s
    by_way_of(attempt);
}
void called_on_either_branch(string s) {
    either([&] { sink(std::move(s)); });  // expect: clean
}
void erased_and_called_again(string s) {
    std::function<void()> attempt = [s]() mutable { sink(std::move(s)); };
    attempt();
    attempt();  // expect: use-after-move s
}
void each_copy_is_called_once(string s) {
    auto attempt = [s]() mutable { sink(std::move(s)); };  // expect: clean
    auto other = attempt;
    attempt();
    other();  // expect: clean
}
void guarded_by_a_flag(string s, const Numbers& peers) {
    bool is_sent = false;
    std::for_each(peers.begin(), peers.end(), [&](int) {
        if (!is_sent) sink(std::move(s));  // expect: clean
        is_sent = true;
    });
}
void refilled_for_each(string s, const Numbers& peers) {
    std::ranges::for_each(peers, [&](int peer) {
        s = std::to_string(peer);
        sink(std::move(s));  // expect: clean
    });
}
void moved_for_each(string s, const Numbers& peers) {
    std::ranges::for_each(peers, [&](int) { sink(std::move(s)); });  // expect: use-after-move s
}

void plain_pointer_of_the_flag(string s) {
    std::unique_ptr<string> boxed;
    if (coin()) boxed.reset(new string(std::move(s)));
    if (boxed.get() == nullptr) show(s);  // expect: clean
}
void text_is_the_flag(string s) {
    string note;
    if (coin()) sink(std::move(s)), note = "sent";
    if (note.empty()) show(s);  // expect: clean
}
void countdown_by_other_spellings(string s, const Numbers& all) {
    int left = static_cast<int>(std::size(all));
    for (int each : all) {
        left -= 1;
        if (left) show(s);        // expect: clean
        else sink(std::move(s));  // expect: clean
    }
}
static std::pair<bool, int> put(string&& s) {
    if (coin()) return {false, 0};
    sink(std::move(s));
    return {true, 1};
}
void refused_with_a_pair(string s) {
    if (!put(std::move(s)).first) show(s);  // expect: clean
}
