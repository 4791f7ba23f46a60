//! Work with data: parts reached by index, dicts, strings, reals, comparisons and the library.

use super::topic::Subject;

pub(super) const INDICES: Subject =
    Subject { functions: FUNCTIONS, rules: INDEXING, topics: &[ELEMENTS, ROWS, GRIDS, OWNERS, OWNERS] };

pub(super) const DICTS: Subject =
    Subject { functions: FUNCTIONS, rules: KEYS, topics: &[COUNTS, GROUPS, TOTALS, NESTED] };

pub(super) const SCALARS: Subject = Subject {
    functions: FUNCTIONS,
    rules: RESULTS,
    topics: &[STRINGS, STRINGS, REALS, REALS, CONVERSIONS, COMPARISONS],
};

const FUNCTIONS: &str = "\
fn say(v) { v?; return v }
fn push(v, e) { return append(v, e) }
fn either(which, v, w) { if which { return v } return w }
fn stored(v, k, e) { v[k] = e; return v }
fn counted(d, k) { d[k] = get(d, k, 0) + 1; return d }
fn bump(r) { r.n += 1; r.items[0] = r.n; return r }
fn pair(k, v, l, w) { d = dict(); d[k] = v; d[l] = w; return d }
fn constant(c) { return fn[c]() { return c } }";

/// `#t` and `#u` are spare variables, and `counter` is a closure that gives a new index at each call.
const INDEXING: &str = r#"
element -> $int | $int | $int | $text | 0.5 | [$int]
k -> i | i | j | 0 | 1 | (i + 1) % 3 | len(#x) - 1 | say(j) | len(#x)
l -> #k | #k | #k | $k
list -> [$element] | [$element, $element] | [$element, $element]
update -> += | += | -= | *= | /= | %=
counter -> fn[n = 0]() { n += 1; n?; return n % 2 }
between -> § | § | § | i = (i + 1) % 3; | j = i; | #x?; | #y = #x; | #x = $y; | if $test { #x[0]? } | say(i);
step -> $x = $y | $x? | $x[$k]? | i = (i + 1) % 3 | j = i | j $update 1 | #x = pop(#x) | #x = remove(#x, $k)
"#;

const ELEMENTS: &str = "
value -> [$list, $list, $list]
changed -> append(#x[#k], $element) | push(#x[#k], $element) | concat(#x[#k], #x[$k]) | pop(#x[#k]) | say(#x[#k])
changed -> put(#x[#k], 0, $element) | append(#x[#k], len(#x[$l])) | remove(#x[#k], 0) | slice(#x[#k], 0, 1)
step -> #x[$l] = $changed | #x[$l] = $changed | $y[$l] = $changed | #x[$k][j] = $element | #x[$k][0] $update $element
step -> #t = #x[#k]; $between #t = append(#t, $element); $between #x[$l] = #t | #t = #x[#k]; #t[0] = $element; #x[$l] = #t; #t?
step -> #t = #x[#k]; #x[#k] = #x[j]; $between #x[j] = #t | #t = #x[#k]; #x[$l][0] = $element; §#t? | #x[$k] = #x
step -> #t = #x[#k]; #t = push(#t, $element); if $test { #x[#k] = #t } | #x = stored(#x, $l, $changed)
step -> for #t in #x { #x[$k] = append(#t, $element) } | #x[#x[0][0] % 3][0] $update #x[$k][0] | #x[len(#x[#k]) % 3] = $changed
step -> #t = $counter; #x[#t()] = push(#x[#t()], $element) | #t = $counter; #x[#t()][0] $update #t() + 1
step -> #t = fn[v = #x]() { v[0] = [7, 8]; v = append(v, [9]); return 1 }; #t.v[0][0] $update #t(); #t.v[#t()][0] = 3; #t?
step -> #t = fn[v = #x]() { v = [[5]]; return 1 }; #u = #t.v[#t()]; #u? | #t = fn[v = #x]() { v = [[5]]; return 1 }; #t.v[j][0] = #t(); #t?
step -> #t = #x[#k]; #x = pop(#x); §#t? | #x = slice(#x, j, len(#x)) | #x = append(#x, #x[$k]) | #x[$k].f = $element | $x[$k].f?
";

const ROWS: &str = "
value -> [$row, $row, $row]
row -> {n = $int, items = $list}
step -> #x[$k].n $update $int | #x[$k].n $update #x[$k].n | #x[$l].items = append(#x[#k].items, $element) | #x[$l] = bump(#x[#k])
step -> #t = #x[#k]; #t.n += 1; $between #t.items[0] = $element; #x[$l] = #t | #x[$k].items[j] $update $element | $x[$k].items[0]?
step -> #x[$k].more = $element | #x[$k].more.f = $element | #t = #x[#k].items; #x[$l].items[0] = $element; §#t? | #x[$k].n = $element
step -> #t = bump(#x[$k]).items[0]; #t? | #t = $row.items; #t? | for #t in #x { #t.items[0] = 4; #t? } | #x[#x[$k].n].n = $int
step -> for #t in #x[#k].items { #x[#k].items[0] = #t; #x[#k].n += 1 } | #t = {rows = #x}; #t.rows[$k].n -= 1; §#x = #t.rows
";

const GRIDS: &str = "
value -> [$line, $line, $line]
line -> [$list, $list]
step -> #x[$k][j][0] $update $element | #x[$l][j] = append(#x[#k][j], $element) | #x[#k][j] = #x[j][i % 2] | $x[$k][j][0]?
step -> #t = #x[#k]; #u = #t[j]; $between #t[j] = push(#u, $element); #x[$l] = #t | #x[$k][say(j)][say(0)] = say($element)
step -> #t = #x[#k][j]; #x[$l] = $line; §#t? | #x[$l] = stored(#x[#k], j, $list) | #x[#k][0] = #x[#k] | #t = at(#x[$k], j)[0]; #t?
";

/// The same statement may meet a list, a dict or a string.
const OWNERS: &str = r#"
value -> $owner | either($test, $owner, $owner) | [$owner, $owner, $owner]
owner -> [$word, $word, $word] | pair(0, $word, 1, $word) | pair(1, $list, 0, $list) | "aé日" | "abc" | [$list, $list]
word -> "a" | "é" | $text
step -> #t = #x[#k]; $between #t = #t + $word; $between #x[$l] = #t | #t = #x[#k]; #t += "z"; #t?; #x = put(#x, $l, #t)
step -> #t = #x[#k]; #t = append(#t, $element); $between #x[$l] = #t | #x[$k] += $word | #x[$k] = $word | #x[$k][0] = $word
step -> #x = put(#x, #k, at(#x, #k) + say($word)) | $x = either($test, $owner, $y) | $x[$k][0]? | #x[$k] = $owner | $x = $y[$k]
step -> #t = #x[$k][j]; #x = $owner; §#t? | #x[0][$k] += $word | for #t in [$owner, $owner] { #u = #t[0]; #u?; #t[0] = #u; #t? }
"#;

/// Keys that are spelled differently are often equal.
const KEYS: &str = r#"
element -> $int | $int | $word | $word | $word | $fraction | $test | {k = $int} | {k = $word, l = j} | [$int, $word] | range($int)
element -> $int | $word | constant($int) | [say] | {f = constant($word)} | pair(i, 0, j, 0) | $edge
word -> "a" | "" + "a" | chr(97) | "ba"[1] | text(i) | "1" | $text | "a string that " + "no small buffer holds" | slice("é日本", 0, 2)
fraction -> 0.0 | -0.0 | 0.0 * -1.0 | 1.0 | real(i) | 0.1 + 0.2 | 0.3
edge -> 9223372036854775807 | -9223372036854775808 | 4294967296 | -1 | 0
key -> $element | $element | $element | $element | $element | $element | $element | $int | 1.0 | say($element) | len(#x)
same -> #key | #key | #key | $key
between -> § | § | § | i = (i + 1) % 3; | #x?; | #y = #x; | #x = $y; | #x = remove(#x, $key); | #x[$key] = $entry;
step -> $x = $y | $x? | $x[$key]? | #x[$key] = $entry | #x = put(#x, $key, $entry) | #x = remove(#x, $key) | $x = dict()
step -> #t = [has(#x, $key), len(#x), #x == $y]; #t? | #t = get(#x, #key, $entry); #x[$same] = $entry; §#t? | #t = keys($x); #t?
step -> for #t in entries(#x) { §#x = remove(#x, #t.key); #y[#t.key] = #t.value } | #t = values($x); #t? | #t = entries($x); #t?
step -> #t = $key; #t.f = $int; #x[#t] = $entry | #x.f = $int | if has(#x, #key) { §#x[$same]? } else { #x[#key] = $entry }
step -> for #t in range(20) { #x[#t * 3] = $entry } for #t in range(1, 20) { #x = remove(#x, #t * 3) } | #x[#x] = $entry
"#;

const COUNTS: &str = "
value -> dict() | dict() | pair($element, 1, $element, 2)
entry -> $int | $int | $int | 9223372036854775807
step -> #x[#key] = get(#x, $same, 0) + 1 | #x[#key] = get(#x, #key, 0) + 1 | #x[#key] = get($y, #key, $int) + len(#x)
step -> #x = put(#x, #key, get(#x, $same, 0) + $int) | #x = counted(#x, $key) | #x[$key] += 1 | #x[#key] = get(#x, #key, 0) / say(j)
step -> if has(#x, #key) { #x[$same] += 1 } else { §#x[$same] = 1 } | #t = get(#x, #key, 0); $between #x[#key] = #t + 1
step -> for #t in [$key, $key, $key] { #x[#t] = get(#x, #t, 0) + 1; § } | #x[#key] = get(#x, #key, len(#x)) + get(#x, $same, 5)
";

const GROUPS: &str = "
value -> dict() | dict() | pair($element, [1], $element, []) | group_by([$element, $element, $element], fn(e) { return e })
entry -> [] | [$int] | [$text]
step -> #x[#key] = append(get(#x, $same, []), $int) | #x[#key] = append(get(#x, #key, []), $text) | #x[$key][0] = $int
step -> #x = put(#x, #key, append(get(#x, #key, $entry), len(#x))) | #x[#key] = concat(get(#x, #key, []), get(#x, $same, [1]))
step -> if !has(#x, #key) { #x[#key] = [] } §#x[$same] = append(#x[#key], $int) | #x[#key] = push(get(#x, #key, []), say($int))
step -> #t = get(#x, #key, []); $between #t = append(#t, $int); $between #x[$same] = #t | #x[#key] = pop(#x[#key])
step -> for #t in [$key, $key, $key] { #x[#t] = append(get(#x, #t, []), #t); § } | for #t in get(#x, #key, []) { #x[#key] = [#t] }
";

const TOTALS: &str = r#"
value -> dict() | pair($element, $entry, $element, $entry)
entry -> {count = 0, sum = 0.0, name = ""} | {count = $int, sum = 0.1, name = $text}
step -> if !has(#x, #key) { #x[#key] = $entry } #x[#key].count += 1; §#x[$same].sum += 0.1 | #x[$key].name += $text
step -> #t = get(#x, #key, $entry); #t.count += 1; $between #t.sum *= 1e200; #x[$same] = #t | #x[$key].more = $key | $x[$key].sum?
step -> #t = sort_by(entries($x), fn(e) { return [-e.value.count, e.value.name] }); #t? | #x[#key] = get(#x, $key, $entry)
"#;

const NESTED: &str = "
value -> pair($element, dict(), $element, $entry)
entry -> dict() | pair($element, 1, $element, 2)
step -> #x[$key][$element] = $int | #x[#key] = counted(get(#x, $same, dict()), $element) | #x[$key][$element] += 1
step -> #x[#key][#element] = get(#x[#key], #element, 0) + 1 | #x[#key] = remove(#x[#key], $element) | #x[$key] = $y
step -> #t = #x[#key]; #t[$element] = $int; $between #x[$same] = #t | #t = [#x, $y]; #t[j][$key] = $entry; §#x = #t[0]
";

/// A topic's `result` is printed, kept or stored.
const RESULTS: &str = "
step -> #t = $result; #t? | #t = $result; #t? | #t = [$result, $result]; #t? | #t = {f = $result}; §#t? | $x = $y
";

const STRINGS: &str = r#"
value -> $element | $element + $element
element -> $text | $text | "a,b,,c" | " The cat\tand 日本 \n" | "😀é😀" | "aaa" | "ASCII alone, and too long for a small buffer"
string -> $x | $x | $x | $element
part -> "a" | "" | "," | " " | "aa" | "é" | "日本" | "😀" | $x
k -> 0 | 1 | i | j | 2 | 13 | len(#x) | len(#x) - 1 | len(#x) / 2
made -> #x[$k] | slice(#x, $k, $k) | slice(#x, $k, len(#x)) | $string + $string | trim($string) | upper($string) | lower($string)
made -> join(split($string, $part), $part) | join(reverse(split($string, "")), "") | chr(ord(#x[$k]) + $int) | text($string)
result -> $made | len($made) | split($string, $part) | words($string) | find($string, $part) | contains($string, $part)
result -> starts_with($string, $part) | ends_with($string, $part) | $string < $string | $made == $string | ord($made)
step -> $x = $made | #x += $made | #x += #x | #x[$k]? | #t = #x; #x += $part; §#t? | #t = slice(#x, j, len(#x)); #x += $part; #t?
step -> #u = ""; for #t in range(len(#x)) { #u += #x[len(#x) - 1 - #t] } #u? | for #t in split(#x, $part) { #x += #t } #x[$k]?
"#;

const REALS: &str = "
value -> $element | $element | $small
small -> 0.0 | 1.0 | -1.0 | 0.5 | -0.5 | 2.5 | 0.1 | 3.0 | real(i)
element -> 1.7976931348623157e308 | -1e308 | 1e154 | 5e-324 | 2.2250738585072014e-308 | 1e16 | 9999999999999998.0 | 1e-5
element -> 0.00000999 | 9007199254740993.0 | 0.49999999999999994 | 123456.789 | 9223372036854775808.0 | 2.98023223876953125e-8
atom -> $x | $x | $x | $x | $small | $small | $element | $element | either($test, $x, $int)
operator -> + | + | - | - | * | * | / | / | %
function -> floor | ceil | round | round | sqrt | exp | log | sin | cos | tan | atan | abs | real
number -> $atom $operator $atom | $atom * $atom + $atom | $atom / ($atom * $atom) | -$x | $function($atom) | $function($atom)
number -> pow($atom, $atom) | min($atom, $atom) | max($atom, $atom) | atan($atom * $atom) | $atom + $atom - $atom
sign -> < | <= | > | >= | == | !=
result -> $number | $number | $number $sign $atom | int($number) | text($number) | real(text($number)) | $atom $sign $int
step -> $x = $number | $x $operator= $atom | #t = [$atom, $atom]; #t[j] $operator= $atom; #t? | #t = $number
step -> #t = 0.0; for #u in [$atom, $atom, $atom] { #t += #u * $atom } #t? | if $number $sign $atom { § } else { § }
";

const CONVERSIONS: &str = r#"
value -> $element
element -> "7" | "-7" | "007" | "-0" | "+7" | " 7" | "7 " | "" | "-" | "7.0" | "-1.5e3" | "1E+2" | "1e-400" | "1e999" | ".5" | "5."
element -> "1e" | "inf" | "nan" | "0x10" | "1_0" | "٣" | "9223372036854775807" | "9223372036854775808" | "-9223372036854775808"
element -> 9223372036854775807 | -9223372036854775808 | 9007199254740993 | -9223372036854775808.0 | 9223372036854775808.0
element -> -2.7 | 0 | 127 | 128 | 2048 | 55295 | 55296 | 57344 | 65536 | 1114111 | 1114112 | 4294967393 | true
convert -> int | int | real | real | text | text | chr | ord | abs | floor
result -> $convert($x) | $convert($element) | $convert($convert($x)) | range($x, $x) | range(-2, $int)
step -> $x = $element | $x = either($test, $element, $element) | $x.f = 1 | #x = $convert(#x)
"#;

const COMPARISONS: &str = r#"
value -> $element | [$element] | [$element, $element] | [$leaf, $leaf] | {f = $element} | pair($leaf, $element, $leaf, 1)
leaf -> 0 | 1 | i | 1.0 | "" | "a" | "é" | "\uffff" | "😀" | true
element -> $leaf | $leaf | [] | [$leaf] | [$int, $int] | {} | {f = $int} | {f = 1, g = $leaf} | {g = 1} | constant($int) | say
element -> dict() | pair(i, 0, j, 0) | pair(j, 0, i, 0) | fn() { }
sign -> < | <= | > | >= | == | == | == | !=
operand -> $x | $x | $x | $value | either($test, $value, $x)
result -> $operand $sign $operand | a $sign b | [a] $sign [b] | [a, 1] $sign [b, i] | {f = a} == {f = $operand} | #x $sign #x
result -> find([$operand, b, a], $operand) | contains([$operand], $operand) | min($operand, $operand) | has(pair(a, 0, b, 1), $operand)
step -> $x = $value | $x.f = $leaf | #x = append(#x, $element) | #x[0] = $element | if $x $sign $operand { § } | #x[0].g = 1
"#;
