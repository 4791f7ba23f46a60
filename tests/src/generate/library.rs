//! Calls of the library with closures that print, fault or keep state, in programs that may hide what it uses.

use super::topic::Subject;

const TOPICS: &[&str] = &[INTEGERS, INTEGERS, ROWS, ROWS, WORDS];

pub(super) const LIBRARY: Subject = Subject { functions: FUNCTIONS, rules: RULES, topics: TOPICS };

/// The library must not see these, and the program must.
pub(super) const HIDING: Subject = Subject {
    functions: "\
fn say(v) { v?; return v }
fn append(v, e) { e?; return concat([e], v) }
fn has(v, e) { return true }
fn find(v, e) { return -len(v) }
fn entries(v) { return [{key = len(v), value = []}] }
fn reverse(v) { return slice(v, 0, 1) }
fn max(v, w) { return [w, v] }",
    rules: RULES,
    topics: TOPICS,
};

const FUNCTIONS: &str = "fn say(v) { v?; return v }";

/// A topic's `number` and `key` come from the element `e`, and its `next` is another element.
const RULES: &str = r#"
value -> [$item, $item, $item] | [$item, $item, $item, $item, $item] | [$item, $item]
element -> $item
opening -> fn(e) { | fn(e) { | fn(ref e) { | fn(fwd e) { | fn(e) { e?; | fn(e) { q = 6 / ($number - $digit); | fn(e) { say(e);
opening -> fn[n = 0](e) { n += 1; n?; | fn[n = 0](e) { n += 1; q = range(4)[n]; | fn[seen = []](e) { seen = append(seen, e); seen?;
changer -> $opening return $next } | $opening return $next } | say | fn[last = $item](e) { before = last; last = e; return before }
chooser -> $opening return $number % 2 == 0 } | $opening return $number > 1 } | fn[odd = false](e) { odd = !odd; return odd }
keyer -> $opening return $key } | $opening return $key } | fn[n = 0](e) { n += 1; return -n / 2 } | say
adder -> fn(sum, e) { return sum + $number } | fn(sum, e) { sum?; return sum * 2 - $number } | fn(sum, e) { return sum + 6 / $number }
adder -> fn[n = 0](sum, ref e) { n += 1; sum += n * $number; return sum }
source -> $x | $x | $x | #x | [] | map($x, $changer) | filter($x, $chooser) | reverse($x)
list -> map($source, $changer) | filter($source, $chooser) | sort_by($source, $keyer) | sort_by($source, $keyer) | reverse($source)
list -> fold($source, [], fn(all, e) { return append(all, e) }) | concat(#x, #x) | map(values(group_by($x, $keyer)), fn(g) { return g[0] })
result -> fold($source, $int, $adder) | group_by($source, $keyer) | keys(group_by($source, $keyer)) | contains($source, $item) | $list
result -> map(entries(group_by($source, $keyer)), fn(g) { return {key = g.key, count = len(g.value), sum = fold(g.value, 0, $adder)} })
result -> map($x, fn[others = $y](e) { return len(filter(others, fn[e](other) { return other == e })) }) | find($source, $item)
result -> fold($source, $item, fn(best, e) { return max(best, e) }) | has(group_by($source, $keyer), 1) | len($list) | $list[0]
wrong -> map($x, 1) | map($x, fn() { }) | map([], 1) | filter($x, say) | fold($x, 0, say) | keys($x) | reverse("ab") | sort_by(1, say)
name -> map | text | dict | keys | filter | min | sort_by | int
step -> $x = $list | $x = $list | #t = $result; #t? | #t = $result; #t? | #t = $result; §#t? | for #t in $list { #t?; § } | #t = $wrong
step -> #u = $keyer; #t = sort_by($x, #u); #t = group_by(#t, #u); #u?; #t? | #u = $changer; #x = map(map(#x, #u), #u); #u?
step -> #u = fn(#name) { #name?; return len(#name) }; #u($source) | #u = fn[map = say](v) { return map(v) }; #u($x) | $x.f = 1
"#;

const INTEGERS: &str = "
item -> $digit | $digit | -1
number -> e
next -> e + 1 | e / 2 | abs(e - 4) | min(e, 3)
key -> e % 2 | e % 3 | -e | real(e) / 2.0 | text(e) | [e % 2, -e] | {k = e % 2} | e > 2
";

const ROWS: &str = r#"
item -> {n = $digit, name = $text} | {n = 1, name = "a", parts = [$digit]}
number -> e.n | e.n | len(e.name)
next -> {n = e.n + 1, name = e.name + "z"} | e
key -> e.n % 2 | e.name | [e.name, -e.n] | {name = e.name, odd = e.n % 2} | e
"#;

const WORDS: &str = r#"
item -> $text | "b" | "B" | " a b "
number -> len(e) | len(words(e))
next -> upper(e) | trim(e) | e + "z" | join(words(e), "-")
key -> e | lower(e) | len(e) % 3 | split(e, " ") | starts_with(e, "1")
"#;
