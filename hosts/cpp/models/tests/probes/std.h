#include <algorithm>
#include <any>
#include <array>
#include <bit>
#include <bitset>
#include <charconv>
#include <chrono>
#include <cmath>
#include <complex>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <fstream>
#include <functional>
#include <future>
#include <iomanip>
#include <list>
#include <map>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <ranges>
#include <regex>
#include <set>
#include <shared_mutex>
#include <source_location>
#include <span>
#include <sstream>
#include <stack>
#include <thread>
#include <typeindex>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <variant>

#ifdef _LIBCPP_VERSION
#include <format>
#include <print>
#else
#include <ext/stdio_filebuf.h>
#endif

#include "fixtures.h"

using View = std::string_view;
using Deque = std::deque<P>;
using List = std::list<P>;
using ForwardList = std::forward_list<P>;
using Set = std::set<P>;
using MultiSet = std::multiset<P>;
using HashSet = std::unordered_set<P>;
using HashMultiSet = std::unordered_multiset<P>;
using Map = std::map<P, P>;
using MultiMap = std::multimap<P, P>;
using HashMap = std::unordered_map<P, P>;
using HashMultiMap = std::unordered_multimap<P, P>;
using Stack = std::stack<P>;
using Queue = std::queue<P>;
using Heap = std::priority_queue<P>;
using Array = std::array<P, 3>;
using Span = std::span<P>;
using Bits = std::vector<bool>;
using Bitset = std::bitset<8>;
using Views = std::vector<View>;
using Pair = std::pair<P, P>;
using ViewPair = std::pair<View, P>;
using Tuple = std::tuple<P, P>;
using Optional = std::optional<P>;
using Variant = std::variant<P, View>;
using Any = std::any;
using Function = std::function<P(P)>;
using Unique = std::unique_ptr<P>;
using Shared = std::shared_ptr<P>;
using Weak = std::weak_ptr<P>;
using Path = std::filesystem::path;
using Entry = std::filesystem::directory_entry;
using Error = std::error_code;
using Condition = std::error_condition;
using Seconds = std::chrono::seconds;
using Time = std::chrono::steady_clock::time_point;
using Regex = std::regex;
using Match = std::smatch;
using Atomic = std::atomic<P>;
using Mutex = std::mutex;
using SharedMutex = std::shared_mutex;
using Promise = std::promise<P>;
using Future = std::future<P>;
using SharedFuture = std::shared_future<P>;
using In = std::istream;
using Out = std::ostream;
using Ios = std::ios;
using Random = std::minstd_rand;
using Ignore = std::remove_const_t<decltype(std::ignore)>;
using Numbers = std::valarray<double>;
using Deleted = std::unique_ptr<P, Callback<bool>&>;
using Item = std::pair<const P, P>;
using Named = std::pair<String, P>;
using Names = std::map<String, P, std::less<>>;
using NameSet = std::set<String, std::less<>>;
using Lock = std::unique_lock<Mutex>;
using Filter = std::ranges::filter_view<std::ranges::ref_view<Vector>, Callback<bool>>;
struct Self : std::enable_shared_from_this<Self> {};
using FromThis = std::enable_shared_from_this<Self>;

// A table of virtual methods and two counts come before the value of a `make_shared`.
#ifdef __GLIBCXX__
const size_t SharedCounts = sizeof(void*) + 2 * sizeof(int);
#else
const size_t SharedCounts = sizeof(void*) + 2 * sizeof(long);
#endif

template <> Names& of() { return make<Names>(); }
template <> NameSet& of() { return make<NameSet>(); }
template <> View& of() { return make<View>(cchars()); }
template <> Span& of() { return make<Span>(ptrs(), 4); }
template <> Bits& of() { return make<Bits>(8, true); }
template <> Pair& of() { return make<Pair>(ptr(), ptr()); }
template <> Tuple& of() { return make<Tuple>(ptr(), ptr()); }
template <> Optional& of() { return make<Optional>(ptr()); }
template <> Variant& of() { return make<Variant>(ptr()); }
template <> Any& of() { return make<Any>(ptr()); }
template <> Function& of() { return make<Function>(give()); }
template <> Unique& of() { return make<Unique>(&make<P>(ptr())); }
template <> Shared& of() { return handle(SharedCounts, [] { return std::make_shared<P>(ptr()); }); }
template <> Weak& of() { return make<Weak>(of<Shared>()); }
template <> Path& of() { return make<Path>("a-folder-that-is-not-there/a-file-with-a-long-name.txt"); }
template <> Entry& of() { return make<Entry>(of<Path>()); }
template <> Error& of() { return make<Error>(1, std::generic_category()); }
template <> Seconds& of() { return make<Seconds>(1); }
template <> Regex& of() { return make<Regex>("1.*"); }
template <> Numbers& of() { return make<Numbers>(1., 4); }
template <> Atomic& of() { return make<Atomic>(ptr()); }
template <> std::stringstream& of() { return make<std::stringstream>(LONG_TEXT); }
template <> std::streambuf& of() { return make<std::stringbuf>(LONG_TEXT); }
template <> In& of() { return of<std::stringstream>(); }
template <> Out& of() { return of<std::stringstream>(); }
template <> Ios& of() { return of<std::stringstream>(); }
template <> std::ios_base& of() { return of<std::stringstream>(); }

template <> Match& of() {
    String& text = of<String>();
    Match found;
    std::regex_search(text, found, Regex("1.*"));
    return make<Match>(found);
}

template <> FromThis& of() {
    // The counts lie in the object's own block.
    return *handle(SharedCounts, [] { return std::make_shared<Self>(); });
}

// The models count the state that these share as part of `world`, so it is made outside any object.
template <> Promise& of() { return make<Promise>(Promise()); }
template <> Future& of() {
    Promise promise;
    promise.set_value(nullptr);
    return make<Future>(promise.get_future());
}
template <> SharedFuture& of() { return make<SharedFuture>(of<Future>().share()); }

template <class T> T& locked(T& mutex) { return mutex.lock(), mutex; }
template <class T> T& read_locked(T& mutex) { return mutex.lock_shared(), mutex; }
template <class T> T& second(T&& iterator) { return make<T>(++iterator); }
auto entry() { return std::pair<const P, P>(ptr(), ptr()); }
auto idle() { return [] {}; }
auto inserter_of(List& list) { return std::inserter(list, list.begin()); }

template <class Iterator> Iterator& matches() {
    String& text = of<String>();
    return make<Iterator>(text.cbegin(), text.cend(), of<Regex>());
}

auto& owning() {
    P element = ptr();
    watch::Object object;
    return *new std::ranges::owning_view<Vector>(Vector{element});
}

template <class T> typename T::node_type& node_of() {
    P key = ptr(), value = ptr();
    watch::Object object;
    T all;
    if constexpr (requires { typename T::mapped_type; }) {
        all.emplace(key, value);
    } else {
        all.emplace(key);
    }
    return *new typename T::node_type(all.extract(all.begin()));
}

// The manipulators are templates, so their names alone are no values.
auto ending() { return &std::endl<char, std::char_traits<char>>; }
auto skipping() { return &std::ws<char, std::char_traits<char>>; }
auto& pair_of() { return *(P(*)[2])ptrs(); }
#define BRACES "{}"

// A file in the test's own folder, and a name there that nothing has.
Path& present() {
    std::ofstream("a-file-that-is-there") << LONG_TEXT;
    return make<Path>("a-file-that-is-there");
}
Path& absent() { return make<Path>("absent-" + std::to_string(watch::probe)); }
Path& linked() { return std::filesystem::create_symlink("nowhere", absent()), absent(); }

// A lock that another thread takes as soon as it is free, in order to notify.
Lock& notified(std::condition_variable& condition) {
    Mutex& mutex = *new Mutex;
    Lock& lock = make<Lock>(mutex);
    std::thread([&] { mutex.lock(), condition.notify_one(), mutex.unlock(); }).detach();
    return lock;
}
