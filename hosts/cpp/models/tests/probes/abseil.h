#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>
#include <absl/container/node_hash_set.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "fixtures.h"

using View = absl::string_view;
using Views = std::vector<View>;
using Span = absl::Span<P>;
// With three elements, the first has them on the heap and the second in itself.
using Spilled = absl::InlinedVector<P, 1>;
using Inlined = absl::InlinedVector<P, 8>;
using FlatMap = absl::flat_hash_map<P, P>;
using NodeMap = absl::node_hash_map<P, P>;
using TreeMap = absl::btree_map<P, P>;
using FlatSet = absl::flat_hash_set<P>;
using NodeSet = absl::node_hash_set<P>;
using TreeSet = absl::btree_set<P>;
using ViewMap = absl::flat_hash_map<View, int>;
using StringSet = absl::flat_hash_set<String>;

template <> View& of() { return make<View>(cchars(" Some text ")); }
template <> Span& of() { return make<Span>(ptrs(), 4); }
template <> ViewMap& of() { return make<ViewMap>(); }

using Entry = std::pair<const P, P>;
Entry entry() { return {ptr(), ptr()}; }
