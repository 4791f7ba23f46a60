//! Updates that could be made in place, and reads that could be references, among others that only look so.

use super::topic::Subject;

pub(super) const UPDATES: Subject =
    Subject { functions: FUNCTIONS, rules: RULES, topics: &[ELEMENTS, ELEMENTS, ROWS, GRIDS, FIELDS, CURSORS] };

const FUNCTIONS: &str = "\
fn push(v, e) { return append(v, e) }
fn noisy(v) { v?; return append(v, 0) }
fn join(v, w) { v = append(v, 8); return concat(v, w) }
fn second(v, w) { v = put(v, 0, at(w, len(w) - 1)); v?; return w }
fn get(v, k) { return at(v, k) }
fn set(v, k, e) { return put(v, k, e) }
fn exchange(v, k, l) { e = at(v, k); v = put(v, k, at(v, l)); return put(v, l, e) }
fn shorter(v, w) { if len(v) < len(w) { return v } return w }
fn bump(r) { r.n = r.n + 1; r.items = append(r.items, r.n); return r }
fn items_of(r) { return r.items }
fn absorb(r, v) { r.items = append(r.items, 5); r.items = concat(r.items, v); return r }
fn merge(r, s) { r.n = r.n + 1; r.items = concat(r.items, s.items); r.n = r.n + s.n; return r }
fn link(key, left) { return {more = true, key = key, left = left, right = {more = false}} }
fn child(t) { return t.left }
fn last(t) { while t.more { if !t.left.more { return t } t = t.left } return t }
fn graft(t, s) { t.left = {more = false}; t.right = s; return t }";

/// `changed` is made from `#old`, which a topic defines.
const RULES: &str = "
element -> $int | $int | $int | $text | [$int]
k -> i | i | j | 0 | 1 | (i + 1) % 3 | len(#x) - 1
l -> #k | #k | #k | $k
list -> [$element] | [$element] | [$element, $element]
changed -> append(#old, $element) | push(#old, $element) | noisy(#old) | concat(#old, #old) | join(#old, #old)
changed -> put(#old, 0, $element) | push(#old, len(#old)) | shorter(#old, $list) | second(#old, #old)
between -> § | § | § | i = (i + 1) % 3; | j = i; | #x?; | #y = #x; | #x = $y; | if $test { #x? }
step -> $x = $y | $x? | i = (i + 1) % 3 | j = i
";

const ELEMENTS: &str = "
value -> [$list, $list, $list]
old -> at(#x, #k) | at(#x, #k) | at(#x, #k) | get(#x, #k) | at($y, #k)
step -> #x = put(#x, $l, $changed) | #x = put(#x, $l, $changed) | $y = put(#x, $l, $changed) | #x = set(#x, $l, $changed)
step -> #x = put(#x, #k, concat(at(#x, #k), at(#x, $k))) | #x = put(#x, #k, push(at(#x, #k), len(at(#x, $l))))
step -> #t = at(#x, #k); $between #t = append(#t, $element); $between #x = put(#x, $l, #t)
step -> #t = at(#x, #k); #t = append(#t, $element); #x = put(#x, $l, #t); #t?
step -> #t = at(#x, #k); #t = push(#t, $element); if $test { #x = put(#x, #k, #t) }
step -> for j in range(3) { #t = at(#x, j); #t = push(#t, $element); if $test { $jump } #x = put(#x, j, #t) }
step -> #t = at(#x, #k); #x = put(#x, #k, at(#x, j)); $between #x = put(#x, j, #t) | #x = exchange(#x, $k, $k)
step -> #u = []; for j in range(3) { §#u = append(#u, at(#x, j)); $between } #x = #u
step -> #u = []; for j in range(3) { #t = at(#x, j); $between #u = append(#u, concat(#t, at(#x, $k))) } #x = #u
step -> #x = append(put(#x, $k, $changed), #old) | #x = put(append(#x, #old), $k, at(#x, $k))
step -> #x = concat(append(#x, [len(#x)]), #x) | $y = [len(#x), len(append(#x, #old))]; #x?
step -> #t = at(#x, i); #u = at(#x, j); #x = put(put(#x, i, #u), j, #t)
step -> #t = #old; #x = put(#x, $l, $list); #t? | #t = #old; #x = append(#x, $list); §#t? | #t = #old; #x = $value; #t?
step -> #x = append(#x, #old) | #x = push(#x, #old) | #x = concat(#x, #x) | #x = second(#x, #x) | #x = shorter(#x, $y)
step -> for #t in #x { #x = put(#x, $k, append(#t, $element)) } | #x = put(#x, len(noisy(#old)) % 3, $changed)
step -> #t = fn[n = 0]() { n = n + 1; return n % 3 }; #x = put(#x, #t(), push(at(#x, #t()), $element))
step -> #t = fn[v = #x](k) { v = put(v, k, push(at(v, k), $element)); return at(v, 0) }; #u = #t(0); #t(0); #u?; #t?
";

const ROWS: &str = "
value -> [$row, $row, $row]
row -> {n = $int, items = $list}
old -> #t.items
step -> #x = put(#x, $l, bump(at(#x, #k))) | #x = put(#x, #k, merge(at(#x, #k), at(#x, $l)))
step -> #t = at(#x, #k); #t.items = $changed; $between #t.n = #t.n + 1; #x = put(#x, $l, #t)
step -> #t = at(#x, #k); #t.n = #t.n + len(#x); $between #x = put(#x, $l, #t); §#t.n?
step -> #t = at(#x, #k); #u = at(#x, $l); #t.items = $changed; #x = put(#x, #k, #t); #u?
step -> #t = at(#x, #k); #x = put(#x, $l, {n = #t.n + 1, items = $changed}) | #t = at(#x, #k); #t.n = 5; #t?
step -> #t = items_of(at(#x, #k)); #x = put(#x, $l, bump(at(#x, #k))); #t? | for #t in #x { #t.n = 4; #t? }
step -> #t = at(#x, #k); #t = $row; $between #x = put(#x, #k, #t) | #x = put(#x, #k, absorb(at(#x, #k), items_of(at(#x, $l))))
";

const GRIDS: &str = "
value -> [$line, $line, $line]
line -> [$list, $list]
old -> at(at(#x, #k), j) | at(at(#x, j), #k) | get(get(#x, #k), j)
step -> #x = put(#x, #k, put(at(#x, $l), j, $changed)) | #x = put(#x, #k, put(at(#x, #k), j, $changed))
step -> #t = at(#x, #k); #u = at(#t, j); $between #t = put(#t, j, push(#u, $element)); #x = put(#x, $l, #t)
step -> #t = at(#x, #k); #t = put(#t, j, $changed); $between #x = put(#x, $l, #t)
step -> #t = #old; #x = put(#x, $l, $line); #t? | #x = put(#x, #k, exchange(at(#x, $l), i, j))
step -> for #t in at(#x, #k) { #x = put(#x, #k, put(at(#x, #k), 1, push(#t, $element))) }
";

const FIELDS: &str = "
value -> {n = $int, items = $list, rows = [$list, $list, $list]}
old -> #x.items | #x.items | items_of(#x) | at(#x.rows, j) | at(#x.rows, i)
step -> #x.items = $changed | #x.rows = put(#x.rows, j, $changed) | #x.rows = put($y.rows, i, $changed) | #x = bump(#x)
step -> #x = absorb(#x, #old) | #x = merge(#x, #x) | #x = merge(#x, bump(#x)) | #x = merge(bump(#x), $y)
step -> #t = #old; #x = bump(#x); §#t? | #t = #old; #x.items = $changed; #t? | #t = #old; #x = $value; #t?
step -> #x.items = push(#x.items, len(#x.items)) | #x = {n = len(#x.items), items = $changed, rows = #x.rows}
step -> #t = at(#x.rows, j); $between #x.rows = put(#x.rows, j, push(#t, #x.n)) | #t = items_of(bump(#x)); §#t?
step -> #t = at(#x.rows, j); #x.rows = put(#x.rows, j, #x.items); #x.items = #t | for #t in #old { #x = bump(#x); #t? }
step -> #x.f = fn[c = 0](r) { c = c + 1; r.n = c; return r }; §#x = #x.f(#x)
step -> #t = at(#x.rows, #x.n % 3); #x.n = #x.n + 1; #x.rows = put(#x.rows, #x.n % 3, push(#t, $element))
";

const CURSORS: &str = "
value -> link($list, link($list, link($list, {more = false})))
old -> #x.key | #x.left.key
step -> #x = #x.left | #x = child(#x) | #x = last(#x) | #x.left = #x.left.left | #x.left = #x | #x = link(#old, #x)
step -> #t = #x; while #t.more { #t.key?; §#t = #t.left } | #t = #x; while #t.more { #x.left = $value; #t = child(#t) } #t?
step -> #t = #x; while #t.more { #t.key = $list; #t = #t.left } | while #x.more { §#x = #x.left } #x = $value
step -> #t = child(#x); #x.left.key = $changed; #t? | #t = last(#x); §#x = $value; #t? | #t = last($value); §#t?
step -> #x = graft(#x, #x.left) | #x = graft(#x.left, #x) | #x = graft(#x, child(#x)) | #x.key = $changed
step -> #t = #x.left; if $test { #t = $y } #x.left = #x.right; #t? | #t = #x.left; #x.left = #t.right; #t.right = #x; #x = #t
step -> #t = {more = false}; while #x.more { #u = #x.left; #x.left = #t; #t = #x; #x = #u } #x = #t
";
