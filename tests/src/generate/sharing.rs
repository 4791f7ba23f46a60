//! A few variables that hold trees and lists, and pass each other's parts around in every way.
//!
//! Any place may meet any other in one statement, so an alias often overlaps a change of its owner or outlives it.

use super::topic::Subject;

pub(super) const SHARING: Subject =
    Subject { functions: FUNCTIONS, rules: RULES, topics: &[RECORDS, RECORDS, CLOSURES] };

const FUNCTIONS: &str = "\
fn pick(which, p, q) { if which { return p } return q }
fn push(v, e) { return append(v, e) }
fn both(v, w) { v = append(v, 8); return concat(v, w) }
fn items_of(p) { return p.items }
fn next_of(p) { q = p.next; return q }
fn weigh(p) { return len(p.items) + p.n }
fn counted(p, v) { return append(v, len(p.items)) }
fn graft(kids, whole) { return append(kids, whole.tree) }
fn grown(p) { p.n = p.n + 1; p.items = append(p.items, p.n); return p }
fn filled(p, v) { p.items = append(p.items, 5); p.items = concat(p.items, v); return p }
fn joined(p, q) { p.n = p.n + 1; p.items = append(p.items, len(q.items)); p.next = q; return p }
fn turned(p) { q = p.next; p.next = {n = 0}; q.next = p; return q }";

/// `a`, `b` and `c` hold trees, and `v` and `w` lists. `run` may call itself `d` deep.
const RULES: &str = "
context -> fn run(a, b, i, j, d) { c = $y; w = $list; $body } $caller
context -> fn run(a, b, i, j, d) { c = $y; w = $list; $body } $caller
context -> run = fn run[c = $y, w = $list](a, b, i, j, d) { $body }; $caller run?
context -> fn run(a, b, i, j, d) { return $y } $locals for i in range(3) { § } $last
body -> v = $y.items; § return $result | v = $list; § if $test { § return $result } § return $result
result -> a | a | a | b | c | $tree
locals -> c = $y; v = $list; w = $y.items; d = 1;
caller -> $locals § $call; § $last | $locals for i in range(2) { $call; § } $last | $locals $call; $call; $last
call -> #y = run(#y, $var, i, j, d) | #y = run(#y, $var, i, j, d) | $var = run($var, $var, j, i, d)
last -> a?; | a?; b?; | a?; v?; | b?; c?; w?; | a?; b?; c?; v?; w?;

element -> $int | $int | $int | $text
list -> [$element] | [$element, $element]
k -> 0 | 1 | j | i % 2
var -> #x | #x | a | b | c
place -> $var | $var | $var | $var.next | $var.next | $var.next.next
part -> $place | $place | $place | $place | at($var.kids, $k)
tree -> $part | $part | $part | $part | $part | {n = 0} | pick($test, $part, $part) | grown($part) | next_of($part)
tree -> {n = $number, items = $items, kids = [$part, $part], next = $part} | joined($part, $part) | turned($part)
holder -> v | w | $var.items | $var.items | $var.next.items
held -> $holder | $holder | $holder | $holder | items_of($part)
items -> $held | $held | $held | $list | append($held, $element) | concat($held, $held) | both($held, $held)
number -> $int | len($held) | $var.n | weigh($part)

step -> $place = $tree | $place = $tree | $var = $part | $var = $part | $holder = $items | v = $held | $place? | $holder?
step -> #place = grown(#place) | #place = joined(#place, $part) | #place = joined($part, #place) | $place.n = $number
step -> #place = filled(#place, $held) | #place = turned(#place) | #place = pick($test, #place, $part)
step -> #holder = append(#holder, $element) | #holder = concat(#holder, $held) | #holder = both(#holder, $held)
step -> #holder = put(#holder, 0, at($held, 0)) | #holder = push(#holder, $number) | $place.note = $items
step -> #var.kids = put(#var.kids, $k, $tree) | #var.kids = append(#var.kids, $tree) | $var.kids = [$part, $part]
step -> #var.kids = put(#var.kids, #k, joined(at(#var.kids, #k), $part)) | #place.items = counted(#place, #place.items)
step -> #t = $held; for j in range(3) { #u = append(#t, j); #u?; §if $test { $jump } #t = $list }
step -> c = at(#y.kids, #k); §$step_on_c; §#y.kids = put(#y.kids, #k, c) | c = #place; §$step_on_c; §#place = c
step -> c = $part; §$place = $tree; §c? | v = $holder; §$holder = $items; §v? | c = $part; §$place.n = 9; c?
step -> for c in $var.kids { §$place = $tree; §c? } | for c in $var.kids { §$step_on_c; $place = c }
step -> c = $part; while c.n > 0 { c.n?; §c = c.next } | for #t in $held { §$holder = $items; #t? }
step -> if d > 0 { #place = run(#place, $part, j, i, d - 1) } | if d > 0 { $place = run($tree, $tree, i, j, d - 1) }
step -> for j in range(2) { c = $part; §$step_on_c; §c?; $place? } | for j in range(2) { c = #y; §c.next = $tree; #y?; #y = c }
step -> for j in range(2) { c = grown($y); #t = c; v = #t.items; §#t.n = j; c = $tree; v?; #t?; c? }
step -> for j in range(2) { c = $y; c.n = j; #t = c.next; #t.n = 7; §#t?; a?; b? }
step -> for j in range(2) { #y.kids = append(#y.kids, $tree); #y.next = #y; § }
step -> for j in range(2) { #y.kids = concat(#y.kids, [#y]); § } | for j in range(2) { #y.kids = graft(#y.kids, {tree = #y}) }
step_on_c -> c = grown(c) | c.n = $number | c.next = $tree | c.items = $items | c = $tree
";

const RECORDS: &str = "
value -> {n = 1, items = $list, kids = [$small, $small], next = $small}
small -> {n = 2, items = $list, next = {n = 0}}
";

/// A closure's captures are its fields, so it serves as a tree.
const CLOSURES: &str = "
value -> fn me[n = 1, items = $list, kids = [$small, $small], next = $small](v) { $change }
small -> fn me[n = 2, items = $list, next = {n = 0}](v) { $change }
change -> items = append(items, n); return v | items = concat(items, v); return items | return items
change -> old = items; items = v; return old | old = items; if n < 3 { n = n + 1; items = me(append(v, 4)) } return old
step -> $place($held) | $holder = $place($held) | #holder = $place(#holder) | #var.items = #var(#var.items)
step -> v = $held; §$place($list); v? | w = concat($held, $place($held)) | #t = [$held, $place($list), $held]; #t?
";
