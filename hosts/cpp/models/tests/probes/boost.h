#include <boost/algorithm/string.hpp>
#include <boost/any.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <boost/container/vector.hpp>
#include <boost/enable_shared_from_this.hpp>
#include <boost/function.hpp>
#include <boost/lexical_cast.hpp>
#include <boost/make_shared.hpp>
#include <boost/optional.hpp>
#include <boost/unordered_map.hpp>
#include <boost/unordered_set.hpp>
#include <boost/variant.hpp>

#include "fixtures.h"

using Variant = boost::variant<P, String>;
using Boxed = boost::recursive_wrapper<P>;
using Optional = boost::optional<P>;
using Any = boost::any;
using Function = boost::function<P(P)>;
using Shared = boost::shared_ptr<P>;
using Weak = boost::weak_ptr<P>;
using List = boost::container::vector<P>;
using FlatSet = boost::container::flat_set<P>;
using FlatMap = boost::container::flat_map<P, P>;
using HashSet = boost::unordered_set<P>;
using HashMap = boost::unordered_map<P, P>;
using Strings = std::vector<String>;
using Pieces = std::vector<boost::iterator_range<String::iterator>>;
struct Self : boost::enable_shared_from_this<Self> { virtual ~Self() = default; };
struct Visitor : Callback<P>, boost::static_visitor<P> {};

// A table of virtual methods and two counts come first.
const size_t SharedCounts = sizeof(void*) + 2 * sizeof(int);
template <> Variant& of() { return make<Variant>(ptr()); }
template <> Boxed& of() { return make<Boxed>(ptr()); }
template <> Optional& of() { return make<Optional>(ptr()); }
template <> Any& of() { return make<Any>(ptr()); }
template <> Function& of() { return make<Function>(give()); }
template <> Shared& of() { return handle(SharedCounts, [] { return boost::make_shared<P>(ptr()); }); }
template <> Weak& of() { return make<Weak>(of<Shared>()); }
template <> Strings& of() { return make<Strings>(2, LONG_TEXT); }
template <> Pieces& of() { return make<Pieces>(); }
auto& shared_self() { return handle(SharedCounts, [] { return boost::make_shared<Self>(); }); }
