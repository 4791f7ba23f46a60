//! Integers near the limits of each width, in variables, fields, elements and calls, under conditions that bound them.

use super::topic::Subject;

pub(super) const NUMBERS: Subject =
    Subject { functions: FUNCTIONS, rules: RULES, topics: &[BYTES, SHORTS, WORDS, WORDS, LONGS, LONGS] };

const FUNCTIONS: &str = "\
fn next(v) { return v + 1 }
fn least(v, w) { if v < w { return v } return w }
fn size(v) { if v >= 0 { return v } return -v }
fn raised(p, v) { p.f = p.f + v; return p }
fn climb(k, v) { if k <= 0 { return v } return climb(k - 1, v + 1) }";

const RULES: &str = r#"
context -> $locals § $last | $locals for i in range(3) { § } $last | $locals for i in range(3) { § } $last
context -> fn run(a, b, i, j) { $locals § $last return a } a = run(a, b, 0, 1); a = run(b, $edge, 1, 1); a?
context -> $locals run = fn[a, b, j, r, xs](i) { § }; run(0); run(1); run(2); run?
locals -> r = {f = $small, g = $value}; xs = [$small, $value];
last -> a?; b?; r?; xs?;
dependent -> a = $edge | a = $edge | a = $small | a = $small | a = 2147483647 | a = 2147483648

small -> 0 | 1 | 1 | 2 | 3 | -1 | -2
value -> $edge | $edge | $small
element -> $value
place -> $x | $x | $x | r.f | r.g
atom -> $place | $place | $place | at(xs, j) | $int | $small | $edge | len(xs)
operator -> + | + | - | - | * | / | %
number -> $atom | $atom $operator $atom | $atom $operator $atom | $place $operator $small | -$place | next($atom)
number -> ($atom $operator $atom) $operator $atom | least($atom, $atom) | size($atom) | climb(j, $atom)
sign -> < | <= | > | >= | == | !=
bound -> #x $sign $atom | #x $sign $atom | $atom $sign #x | #x $sign #x + $small | #x - $small $sign $atom
condition -> $bound | $bound | $bound | $bound && $bound | $bound || $bound | !($bound) | !($bound && $test)
use -> r.f = #x | r.f = #x $operator $small | xs = append(xs, #x $operator $small) | #t = {h = #x}; #t?
use -> #t = [#x $operator $atom]; #t?

step -> $place = $number | $place = $number | #place = #place $operator $atom | #t = $number; #t? | r = raised(r, $atom)
step -> xs = append(xs, $number) | xs = put(xs, j, $number) | xs = concat(xs, range($int)) | r = {f = $atom, g = $atom}
step -> if $condition { §$use } else { §$use } | if $condition { §$use } else { §$use } | if $condition { $place = $number } $use
step -> if $condition { #x = $small } §$use | for #t in xs { $place = #t $operator $atom; § }
step -> for j in range(2) { $use; if $condition { $jump } #x = #x $operator $atom; § } $use
step -> #t = 0; while $condition && #t < 3 { §#x = #x + $small; #t = #t + 1 } $use | for #x in range($atom % 300) { r.g = #x }
step -> #t = {h = ($atom - 9) % $atom}; #t? | #t = [-$place $operator 5]; #t?
step -> #t = $condition && #x $operator $small > 0; #t? | #t = $condition || #x $operator $small > 0; #t?
"#;

const BYTES: &str = "edge -> 126 | 127 | 128 | -127 | -128 | -129 | 254 | 255 | 256 | 16";
const SHORTS: &str = "edge -> 32766 | 32767 | 32768 | -32767 | -32768 | -32769 | 65534 | 65535 | 65536 | 256";
const WORDS: &str = "
edge -> 2147483646 | 2147483647 | 2147483648 | -2147483647 | -2147483648 | -2147483649 | 4294967294 | 4294967295
edge -> 4294967296 | 65536
";
const LONGS: &str = "
edge -> 9223372036854775806 | 9223372036854775807 | -9223372036854775807 | (-9223372036854775807 - 1) | 3037000500
edge -> 4611686018427387904 | -4611686018427387904 | 4294967296
";
