//! Loops that fill and read lists, with any statement in or between them. Unlike pipelines, they follow no plan.

use super::topic::Subject;

pub(super) const LOOPS: Subject = Subject { functions: FUNCTIONS, rules: RULES, topics: &[STREAMS, STREAMS, GROUPS] };

const FUNCTIONS: &str = "\
fn say(v) { v?; return v }
fn halves(vs) { out = []; for v in vs { out = append(out, v / 2) } return out }
fn largest(vs) { m = 0; for v in vs { if v > m { m = v } } return m }
fn first(vs) { for v in vs { return v } return 0 }
fn down(k) { if k <= 0 { return 0 } return down(k - 1) }";

/// Most arithmetic can't fault, so that a statement which prints doesn't keep the loops apart by itself.
const RULES: &str = "
context -> fn run(a, b, i, j) { xs = []; ys = [4]; e = 0; s = 0; §$loops §$last } out = run(a, b, 0, 1); out?
context -> fn run(a, b, i, j) { xs = []; ys = [4]; e = 0; s = 0; for i in range(2) { §$loops § } $last } out = run(a, b, 0, 1); out?
last -> return s | return [s, a] | return [s, a, b, e] | s?; return ys
value -> 2 | 3 | 5
element -> $value
dependent -> a = 0 | a = 4
counter -> s | s | a | b | e
atom -> $counter | $counter | e | e | $int
number -> $atom | $atom | $atom | $atom % 3 | $atom / 2 | $atom + $atom | 6 / $atom | say($atom) | down($atom % 3)
condition -> $atom > 1 | $atom % 2 == 0 | $atom == $atom | $atom < $atom | e == 2
list -> xs | ys | ys
source -> range(4) | range(4) | range($atom % 5) | [3, 0, 2] | ys
leave ->  |  |  |  |  |  |  | if $condition { $jump } | if $condition { $jump } | if $condition { return s }
fold -> s = $number | if e > s { s = e } | s = (s + e) % 7 | s = e | e? | ys = append(ys, e)
step -> $plain | $plain | $plain | $plain | $involved
plain -> $counter = $number | $counter = $number | $counter? | #t = $number | #t = 6 / $atom | if $condition { s = e }
involved -> $list = append($list, $number) | $list = [] | $list? | $list = $list | $counter = len($list) | #t = at($list, $atom)
involved -> $counter = largest($list) | $counter = first($list) | $list = halves($list) | $list = concat($list, $list)
involved -> if $condition { return $number } | for e in $list { §$leave $fold; § }
involved -> ys = []; for e in $source { §ys = append(ys, $number); $leave § }
";

const STREAMS: &str = "
loops -> xs = []; §$fill §$read | xs = []; §$fill §$read §$read | xs = [1]; §$fill §$fill §$read
loops -> xs = []; §$fill §$read §$grow §$again | xs = []; $fill #u = xs; §$grow for #t in #u { §s = (s + #t) % 9 } §$again
loops -> xs = []; §$fill if $test { return 0 } for e in xs { §e?; § } | xs = []; §$fill §$read | xs = []; §$fill §$read
again ->  | b = len(xs); b?; | for #t in xs { §a = #t }
grow -> xs = append(xs, 5); | xs = append(xs, $number); | $fill
count -> len(xs) | len(xs) | len(xs) / 2 | len(xs) % 2
fill -> for e in $source { §$leave xs = append(xs, $number); § } | for e in $source { §xs = append(xs, e); $leave § }
fill -> e = 0; while e < 4 { §xs = append(xs, $number); e = e + 1; $leave § }
read -> $loop | $loop | $loop | s = largest(halves(xs)); | if len(xs) > 0 { §$loop § } | ys = concat(ys, xs);
read -> if len(xs) == 0 { §s = 9 } else { §$counter = 1; $loop } | b = $count; §for j in range(b) { §e = at(xs, j); $fold; § }
loop -> for #t in range($count) { §s = (s + at(xs, #t)) % 9 } | for #t in xs { §s = (s + #t) % 9; $leave }
loop -> for e in xs { §$leave $fold; § } | for e in xs { §$fold; $leave § } | for j in range($count) { §e = at(xs, j); $leave $fold; § }
";

const GROUPS: &str = "
loops -> groups = $empty; for e in $source { §groups = put(groups, e % 2, append(at(groups, e % 2), $row)); § } $rest
row -> e | e | $number
rest -> §$each | §$each | §$each | $look §$each | §$each $look
look -> groups?; | a = len(at(groups, j)); a?;
empty -> [[], []] | [[], []] | [[], [5]] | [[], [], ys]
each -> for xs in groups { §s = 0; §for e in xs { §$leave $fold; § } §s?; $leave } | for xs in groups { §s = largest(xs); §s?; § }
each -> for xs in groups { #t = 0; for #u in xs { §#t = #t + #u } §ys = append(ys, #t); $leave } ys?;
each -> for xs in groups { #t = 0; for #u in xs { #t = 6 / (#u - 1) } s = #t; §if #t < 9 { break } }
each -> for xs in groups { §b = len(xs); for e in xs { §$fold; § } ys = append(ys, b); § }
";
