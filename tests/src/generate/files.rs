//! Programs that read the small files in `tests/files`, some of which have a fault in a late row.

use super::topic::Subject;

pub(super) const FILES: Subject = Subject { functions: FUNCTIONS, rules: SOURCES, topics: &[ROWS, ROWS, LINES] };

const FUNCTIONS: &str = r#"fn say(v) { v?; return v }
fn load(path, columns) { return read_table(path, {columns = columns}) }
fn load_with(path, options) { return read_table(path, options) }
fn typed(name) { if name == "k" { return name + ":int" } return name + ":text" }"#;

/// A `table` has the columns `k` and `name`, and its options are literal or computed. So has a `source`, in more ways.
pub(super) const SOURCES: &str = concat!(
    "folder -> ",
    env!("CARGO_MANIFEST_DIR"),
    r#"/files
file -> clean.csv | clean.csv | clean.csv | clean.csv | saved.csv | saved.csv | late_integer.csv | late_date.csv | no_rows.csv
path -> "$folder/$file" | "$folder/$file" | "$folder/" + "$file"
columns -> ["k:int", "name:text"] | $all | $all | ["name:text", "price:real", "k:int"]
all -> ["k:int", "name:text", "price:real", "day:date"]
computed -> split("k:int name:text price:real", " ") | ["k" + ":int", "name:text"] | append(["name:text", "day:date"], "k:int")
table -> read_table($path, {columns = $columns}) | read_table($path, {columns = $columns}) | read_table($path, {columns = $computed})
table -> read_table($path, {header = true, columns = $columns, separator = ","})
table -> read_table("$folder/no_header.tbl", {columns = ["k:int", "name:text", "_", "price:real"], separator = "|", header = false})
lines -> read_lines($path) | read_lines($path) | read_lines($path) | read_lines("$folder/late_byte.txt")
"#
);

const ROWS: &str = r#"
value -> [] | [{k = 1, name = "a"}] | read_table("$folder/clean.csv", {columns = $columns})
element -> $value
source -> $table | $table | $table | $x | load($path, $columns) | load_with($path, {columns = $columns})
source -> load($path, map(["k", "name"], typed)) | filter($table, fn(row) { return row.k > 0 })
options -> {columns = $all} | {columns = ["k:text", "name:text"]} | {columns = ["k:real"]} | {columns = ["k:int"], header = $test}
wrong -> {} | 1 | {columns = []} | {columns = ["k"]} | {columns = ["k:int", 1]} | {columns = ["absent:int"]} | {columns = "k:int"}
wrong -> {columns = ["k:int", "k:int"]} | {columns = $all, other = 1} | {columns = $all, separator = ";"} | {columns = $all, header = 1}
use -> #u += #t.k | #u += len(#t.name) | #t? | #t.name? | #u += 6 / #t.k | #u += int(#t.price * 4.0) | #u = #t.day | say(#u)
use -> #t.k += 1; #t? | if #t.k == 0 { $jump } #u += 1 | #x = append(#x, #t) | if #t.name == "pear" { #u += #t.k } | #t.more = 1; #t?
step -> $x = $source | #u = 0; for #t in $source { $use; § } #u? | #u = 0; for #t in $source { $use; $use } #u?
step -> #x = $source; §#u = 0; for #t in #x { $use } #u? | #t = len($source); #t? | #t = $source[j].name; #t? | #t = $source; $x?
step -> #u = dict(); for #t in $source { #u[#t.name] = get(#u, #t.name, 0) + #t.k } #u? | #x = concat(#x, $source)
step -> #u = map(entries(group_by($source, fn(row) { return row.name })), $total); #u?
total -> fn(g) { return fold(g.value, 0, fn(n, row) { return n + row.k }) }
step -> #u = sort_by($source, fn(row) { return [row.name, -row.k] }); #u? | #u = $source == $source; #u?
step -> #u = $options; if $test { #u = $options } #t = read_table($path, #u); #t?
step -> #u = $options; #u.separator = ","; $x = load_with($path, #u)
step -> $table | #t = read_table($path, $wrong) | #t = read_table($int, $options) | #t = load("$folder/absent.csv", $columns)
"#;

const LINES: &str = r#"
value -> [] | ["a"] | read_lines("$folder/clean.csv")
element -> $value
step -> $x = $lines | for #t in $lines { #t?; § } | #u = 0; for #t in $lines { #u += len(#t); if #u > 9 { $jump } } #u?
step -> #u = map($lines, fn(line) { return split(line, ",")[0] }); #u? | #t = $lines[j]; #t? | #t = len($lines); #t?
step -> #u = dict(); for #t in $lines { #u[#t] = len(#u) } #u? | #t = read_lines($stranger) | #t = read_lines("$folder")
"#;
