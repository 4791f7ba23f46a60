//! Values whose kind or fields differ between paths, rounds, elements or calls.

use super::topic::Subject;

pub(super) const SHAPES: Subject = Subject {
    functions: FUNCTIONS,
    rules: RULES,
    topics: &[KINDS, MIXED_LISTS, DEPENDENTS, RECORDS, TREES, NESTED_LISTS, CLOSURES, CALLS, STRINGS, SIZES],
};

const FUNCTIONS: &str = "\
fn same(v) { return v }
fn either(which, v, w) { if which { return v } return w }
fn maybe(which, v) { if which { return v } }
fn wrap(v) { return {f = v} }
fn twice(v) { return v + v }
fn field(v) { return v.f }
fn marked(v, w) { v.g = w; return v }
fn replaced(which, v) { if which { v = [v] } return v }
fn show(v) { v? }
fn swap(k, v, w) { if k == 0 { return v } return swap(k - 1, w, v) }
fn nest(k, v) { if k == 0 { return v } return nest(k - 1, [v]) }
fn chain(k, v) { if k == 0 { return v } return {f = chain(k - 1, v)} }
fn apply(h, v) { return h(v) }
fn adder(c) { return fn[c = c](v) { c = c + v; return c } }
fn compose(h, k) { return fn[h = h, k = k](v) { return h(k(v)) } }
fn leaf() { return {size = 0} }
fn node(l, v, r) { return {size = l.size + r.size + 1, left = l, key = v, right = r} }
fn insert(t, v) { if t.size == 0 { return node(leaf(), v, leaf()) } if v < t.key { t.left = insert(t.left, v) } \
    else { t.right = insert(t.right, v) } t.size = t.size + 1; return t }
fn sprout(t, v) { if t.size == 0 { t.key = v; t.left = {size = 0}; t.right = {size = 0} } \
    else { t.left = sprout(t.left, v) } t.size = t.size + 1; return t }
fn mirror(t) { if t.size == 0 { return t } return node(mirror(t.right), t.key, mirror(t.left)) }
fn count(v) { n = 1; for e in v { n = n + count(e) } return n }
fn tally(v) { n = v.key; for e in v.kids { n = n + tally(e) } return n }";

const RULES: &str = "
element -> $int | $text | $test | [] | [$int] | [$text] | {} | {f = $int} | {f = $text} | {f = $int, g = [$int]}
place -> $x | $x | $x.f | $x.g
step -> $x = $y | $x?
";

const KINDS: &str = "
value -> $int | $text | $test | $element | {f = $element} | [$element]
step -> $place = $value | $place = $element | $place = $place | $place? | $x = either($test, $value, $element)
step -> $x = maybe($test, $value) | #t = $use; #t? | $place = $use | if $place { § } | for #t in $place { #t?; § }
step -> if $test { #t = $value } else { #t = $element } §#t? | #t = a; a = b; b = #t
use -> $place + 1 | $place + $place | len($place) | at($place, 0) | $place == $place | $place != $element | !$place
use -> -$place | $place < 2 | $test && $place | $place || $test | range($place) | at([4, 5], $place)
";

const MIXED_LISTS: &str = "
value -> [] | [$element] | [$element, $element] | range(2) | [[], [$element]]
step -> #x = append(#x, $element) | #x = append(#x, $element) | #x = put(#x, $int, $element) | $x = concat($x, $value)
step -> $x = concat($x, $y) | #t = at($x, $int); #t? | for #t in $x { #t?; § } | $x = [len($x), $element] | $x = []
step -> for #t in $x { if #t == $element { § } } | for #t in $x { #t.g = $element; #y = append(#y, #t) }
step -> #t = at($x, 0); #u = #t.f; #u? | #t = []; §#t? | for #t in [] { $x = #t.f }
";

const DEPENDENTS: &str = "
value -> $int | $text | $test | [$int] | range(3) | [$element]
step -> $x.f = $element | $x.f = $element | $x.g = $y | $x.f.g = $element | $x = $value | $x.f? | $x = $y.f
step -> #x = #x + $y | #x = #x + 1 | #x = append(#x, $y) | $x = concat($x, $y) | #x = put(#x, 0, $int) | $x = -$y
step -> #t = $x == $y; #t? | #t = len($x); #t? | for #t in $x { #t? } | $x = at([$x, $y], j) | $x = same($y) | $x = ($y)
step -> #x.f = $element; #t = #x.f; §#x.e = $int; #t? | #x.g = $y; #t = #x.g; §#x.f = $element; #t?
step -> #t = $int; #t.f = $element; §#x = append(#x, #t) | #t = 0; #t.f = 1; #u = at($x, #t); #u? | if $x { § }
";

const RECORDS: &str = "
value -> {} | {f = $element} | {g = $element, f = $element} | {g = $element} | {f = {f = $int}} | {f = {g = $text}, h = 1}
step -> $x.f = $element | $x.g = $element | $x.h = $int | $x.f.g = $element | $x.f = $value | $x = $value | $x.f = $y.g
step -> $x.f? | $x.g? | $x.f.g? | $x = marked($y, $element) | #t = field($x); #t? | $x = either($test, $value, $y)
step -> for #t in [$x, $value] { #t.h = i; #t?; § } | for #t in [$value, $y] { #t.f? } | $x = {f = $y.f, h = j}
step -> #x.f = null; #x.f = $element | #x.h = null; #x = $value | $x.class = $int | $x.größe = $text
";

const TREES: &str = "
value -> {size = 0} | leaf() | node(leaf(), $int, leaf()) | insert(insert(leaf(), 1), $int) | sprout({size = 0}, 3)
part -> $x | $x | $x.left | $x.right | $x.left.left
step -> #x = insert(#x, $int) | #x = insert(#x, $int) | #x = sprout(#x, $int) | $x = node($part, $int, $value)
step -> $part = {size = 0} | $part = $part | #x = mirror(#x) | $part.key = $element | $part.note = $int | $part?
step -> #part.size = #part.size - 0 | $part.size = $int | #t = {size = 0}; #t.left = $part; §#t.size = 1; $part = #t
step -> #t = $x; while #t.size > 0 { #t.key?; #t = #t.left } #t.key = 9; #t? | #x = {size = 1, left = #x, right = #x}
step -> #t = #x.left; #x.left = #t.right; #t.right = #x; #x = #t | $part.key?
";

const NESTED_LISTS: &str = "
value -> [] | [[]] | [[], [[]]] | {key = $int, kids = []} | {key = 1, kids = [{key = 2, kids = []}]}
step -> #x = append(#x, #x) | #x = append(#x, $y) | $x = [$x, $y] | #x = at(#x, 0) | #x = put(#x, 0, #x)
step -> #x = concat(#x, at(#x, 0)) | #t = count($x); #t? | for #x in #x { § } | $x = nest($int, $y) | $x = chain(j, $y)
step -> #x.kids = append(#x.kids, $y) | $x = {key = i, kids = [$x, $y]} | #x = at(#x.kids, 0) | #t = tally($x); #t?
step -> #t = at(#x.kids, 0); #x.kids = #t.kids | #x.f = #x | #x = #x.f
";

const CLOSURES: &str = "
value -> fn[c = $int](v) { c = c + 1; return c } | fn[c = $text](v) { c = c + c; return len(c) } | fn(v) { return v }
value -> fn[c = $element](v) { old = c; c = v; return old } | fn[c = [$int], d = 1](v) { c = append(c, v); return c }
value -> fn me[c = 0](v) { c = c + 1; if v > 0 { me(v - 1) } return c } | fn me[c = $element](v) { return me }
value -> fn me[c = 0](v) { c = c + 1; if c > 50 { c = at(me, 0) } return c }
value -> adder($int) | adder($text) | same | wrap | compose(adder(1), twice) | fn[c = $element]() { c? }
other -> $value | $value | adder(2) | fn[c = $element](v) { c?; return v } | same | $element
step -> #t = $x($int); #t? | #t = $x($int); #t? | #t = $x($element); #t? | $x() | $x = $other | $x = $other | $x.c?
step -> $x.c = $element | $x.extra = $int | for #t in [$x, $other] { #u = #t($int); #u?; #t? } | #x = #x($int)
step -> #t = apply($x, $int); #t? | $x = compose($x, $y) | $x = either($test, $x, $other) | #t = #x(#x(1)); #t?
step -> #t = {f = $x}; §#t.f($int); #t? | #x = fn[c = #x](v) { return c(v) } | #t = #x.c + #x(1) + #x.c; #t? | #x(#x)
";

const CALLS: &str = "
value -> $int | $text | $element | [$element] | {f = $element}
any -> $x | $element | $int | $text
call -> same($any) | wrap($any) | twice($any) | field($any) | marked($any, $any) | replaced($test, $any) | show($any)
call -> swap(j, $any, $any) | nest(i, $any) | chain(i, $any) | apply(same, $any) | apply(twice, $any) | maybe($test, $any)
step -> #t = $call; #t? | #t = [$call, $call]; #t? | $x = $call | $x = same($call) | same($any, $any)
step -> #t = fn(v) { return [v] }; #u = {f = #t($any), g = #t($any)}; #u? | #t = either($test, same, wrap); $x = #t($any)
";

const STRINGS: &str = r#"
value -> $text | $text + $text | "1234567"
step -> #x = #x + $text | #x = #x + "." | #x = $text + #x | #x = #x + #x | $x = $x + $y + $x | $x = $text | $x = twice($y)
step -> #t = len($x); #t? | #t = $x == $y; #t? | #t = #text + "" == #text; #t? | if $x == $text { § } else { § }
step -> #t = "15 bytes " + "long.." != $x; #t? | #t = "16 bytes " + "long..." == $x; #t? | #t = [$x, $text]; §$x = at(#t, j)
step -> #t = {f = $x}; #t.f = #t.f + $y; §#t? | #t = $x == $int; #t? | #x = #x + "é" + "日"
"#;

/// Values and statements that are too large for the compiler's usual treatment.
const SIZES: &str = "
value -> $wide | $wide | {f = $wide, g = 1} | $huge | [$wide, $wide]
wide -> {f = $int, g = 1, h = 2, k = 3, l = 4, p = 5, q = 6, r = 7}
huge -> {f = $wide, g = $wide, h = $wide, k = $wide, l = $wide, p = $wide, q = $wide, r = $wide, s = $int}
eight -> 0, 1, 2, 3, 4, 5, 6, $int
terms -> 1 + j + 1 + 1 + i + 1 + 1 + 1 + same(1)
arms -> $arm $arm $arm $arm $arm $arm $arm $arm $arm
arm -> if j == 9 { } else | if i > 2 { } else
open -> [[[[[[[[[[[[[[
close -> ]]]]]]]]]]]]]]
step -> $place = $value | $place = $place | $x.h = $int | $x.f.h = $int | #t = $place; $x.f = $value; §#t? | $x.extra = $y
step -> #x = marked(#x, $y.g) | #x = marked(#x, #x.f) | $x.f = field($y) | #t = at($x, j); #x = put(#x, i, #t); #t?
step -> for #t in $x { #t.f = 9; §#t? } | #t = $terms + $terms + $terms + $x.g; #t? | $x.f = $open$open$open$y$close$close$close
step -> #t = [$eight, $eight, $eight, $eight, $eight, $eight, $eight, $eight, $place]; #t?
step -> $arms $arms $arms if $test { §$x? } else $arms if $test { §$y = $x } else { §$x.f = j }
";
