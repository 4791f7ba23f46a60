//! The standard containers and adaptors, and the algorithms that fill them.

use super::carrier::{Carrier, copyable, declared};

pub const CARRIERS: &[Carrier] = &[
    copyable("vector", "std::vector<$P>", "$c.push_back($p);", "$c.back()"),
    copyable("vector by insert", "std::vector<$P>", "$c.insert($c.end(), $q);", "*$c.begin()"),
    copyable("vector by assign", "std::vector<$P>", "$c.assign(2, $q);", "$c.at(1)"),
    copyable("vector by resize", "std::vector<$P>", "$c.resize(1, $q);", "*$c.data()"),
    copyable("vector by new element", "std::vector<$P>", "$c.emplace_back() = $p;", "$c[0]"),
    copyable("vector by list", "std::vector<$P>", "$c = {$q, $q};", "$c.front()").of_pointer(),
    copyable("vector by swap", "std::vector<$P>", "std::vector<$P>(1, $q).swap($c);", "$c[0]"),
    copyable("vector by back_inserter", "std::vector<$P>", "std::copy(&$q, &$q + 1, std::back_inserter($c));", "$c[0]"),
    copyable("vector by range-for", "std::vector<$P>", "$c.resize(1);\nfor (auto& slot : $c) slot = $q;", "$c[0]"),
    copyable("array", "std::array<$P, 2>", "$c[1] = $p;", "std::get<1>($c)"),
    copyable("array by fill", "std::array<$P, 2>", "$c.fill($p);", "$c.back()"),
    copyable("array by fill_n", "std::array<$P, 2>", "std::fill_n($c.data(), 2, $q);", "$c[1]"),
    copyable("array by generate", "std::array<$P, 2>", "std::ranges::generate($c, [$q] { return $q; });", "$c[0]"),
    copyable("array by replace", "std::array<$P, 2>", "std::replace($c.begin(), $c.end(), ($P)nullptr, $q);", "$c[0]")
        .of_pointer(),
    copyable("deque", "std::deque<$P>", "$c.push_front($p);", "$c.front()"),
    copyable("list", "std::list<$P>", "$c.emplace_back($q);", "$c.front()"),
    copyable("list by splice", "std::list<$P>", "$c.splice($c.end(), std::list<$P>(1, $q));", "$c.back()"),
    copyable("forward_list", "std::forward_list<$P>", "$c.push_front($p);", "$c.front()"),
    copyable("set", "std::set<$P>", "$c.insert($q);", "*$c.begin()").of_pointer(),
    copyable("set by merge", "std::set<$P>", "$c.merge(std::set<$P>{$q});", "*$c.rbegin()").of_pointer(),
    copyable("multiset", "std::multiset<$P>", "$c.emplace($q);", "*$c.begin()").of_pointer(),
    copyable("unordered_set", "std::unordered_set<$P>", "$c.insert($q);", "*$c.begin()").of_pointer(),
    copyable("unordered_multiset", "std::unordered_multiset<$P>", "$c.insert($q);", "*$c.begin()").of_pointer(),
    copyable("map value", "std::map<int, $P>", "$c[1] = $p;", "$c.at(1)"),
    copyable("map by try_emplace", "std::map<int, $P>", "$c.try_emplace(1, $q);", "$c.find(1)->second"),
    copyable("map by insert's result", "std::map<int, $P>", "$c.try_emplace(1).first->second = $p;", "$c.at(1)"),
    copyable("map key", "std::map<$P, int>", "++$c[$p];", "$c.begin()->first").of_pointer(),
    copyable("multimap", "std::multimap<int, $P>", "$c.emplace(1, $q);", "$c.equal_range(1).first->second"),
    copyable("unordered_map", "std::unordered_map<int, $P>", "$c.insert_or_assign(1, $q);", "$c.at(1)"),
    copyable("unordered_multimap", "std::unordered_multimap<int, $P>", "$c.insert({1, $q});", "$c.begin()->second")
        .of_pointer(),
    copyable("stack", "std::stack<$P>", "$c.push($p);", "$c.top()"),
    copyable("queue", "std::queue<$P>", "$c.emplace($q);", "$c.front()"),
    copyable("priority_queue", "std::priority_queue<$P>", "$c.push($p);", "$c.top()").of_pointer(),
    copyable("valarray", "std::valarray<$P>", "$c.resize(1, $q);", "$c[0]").of_pointer(),
    declared("node handle", "std::set<$P> $c_set{$q};\nauto $c = $c_set.extract($c_set.begin());", "$c.value()")
        .of_pointer(),
    declared("initializer_list", "std::initializer_list<$P> $c = {$q};", "*$c.begin()").of_pointer(),
    declared("to_array", "auto $c = std::to_array({$q});", "$c[0]"),
    declared(
        "iterator into a list",
        "std::list<$P> $c_list(1);\nauto $c = $c_list.begin();\n$c_list.back() = $p;",
        "*$c",
    ),
    declared("span over an array", "$P $c_array[1] = {};\nstd::span<$P> $c($c_array);\n$c_array[0] = $p;", "$c[0]"),
    declared("copy of a vector", "std::vector<$P> $c_first(1, $q);\nauto $c = $c_first;\n$c_first.clear();", "$c[0]"),
];
