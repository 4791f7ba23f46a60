//! Pipelines: stages that each make a list from the one before, and folds over the last.
//!
//! Stages are silent and share nothing, so they could run as one loop. Then a few *effects* are put in or between them,
//! which seldom leaves more than one reason why they can't.

use Effect::{Fault, Print, Read, Write};

use super::files::SOURCES;
use super::grammar::{Grammar, mentions, try_out, with_functions};
use super::random::Random;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Print,
    Fault,
    /// Of the pipeline's [`State`].
    Write,
    Read,
}

const EFFECTS: &[(usize, &[Effect])] = &[
    (7, &[]),
    (3, &[Print]),
    (6, &[Fault]),
    (2, &[Fault, Fault]),
    (1, &[Write]),
    (10, &[Print, Fault]),
    (3, &[Print, Print]),
    (5, &[Write, Read]),
    (2, &[Write, Write]),
];

/// A variable that stages may share: its first value, a statement that writes it, and an integer that depends on it.
type State = (&'static str, &'static str, &'static str);

const STATES: &[State] = &[
    ("1", "state = $v", "state"),
    ("1", "if $test { state = $v }", "state"),
    ("{last = 0, other = 1}", "state.last = $v", "state.last"),
    ("{last = 0}", "state = {last = $v}", "state.last"),
    ("[]", "state = append(state, 1)", "len(state)"),
    (REMEMBERS, "state($v)", "state.last"),
    (REMEMBERS, "state($v)", "state(1)"),
    (REMEMBERS, "state.last = $v", "state(1)"),
];
const REMEMBERS: &str = "fn[last = 0](v) { before = last; last = v; return before }";

/// How to make an element from the integer `$e`, and how to get an integer from the element `$x`.
type Element = (&'static str, &'static str);

const INTEGER: Element = ("$e", "$x");
const ELEMENTS: &[Element] = &[
    INTEGER,
    INTEGER,
    INTEGER,
    ("{v = $e}", "$x.v"),
    (r#"{v = $e, name = "longer than a small buffer", parts = [$e]}"#, "$x.v"),
    ("range(($e) % 5)", "len($x)"),
    ("[$e, 1]", "$x[0]"),
    ("real($e) / 4.0", "int($x * 4.0)"),
    ("text($e)", "int($x)"),
];

/// How to list the groups of the dict `@`, and where a `group` has its elements.
const DICT_READERS: &[(usize, (&str, &str))] = &[
    (5, ("entries(@)", "group.value")),
    (2, ("values(@)", "group")),
    (1, ("sort_by(entries(@), fn(entry) { return -len(entry.value) })", "group.value")),
];

/// A stage reads `$in` and gives `$out`. Its element is `$x`, which stands for the integer `$v`.
///
/// Nothing here but `checked`, `checked_sum`, `failure` and a few lookups can fault. `chosen` becomes a value that the stage meets.
const RULES: &str = r#"
small -> 0 | 1 | 2 | 3 | 4
count -> n | n | n | 5 | 6 | 7 | 1 | 0
test -> $v % 2 == 0 | $v % 3 != 1 | $v > $small | $v != $small | $v < 4
seldom -> $v == 2 | $v > 2 | $v % 4 == 1
calm -> $v | $v | $v % 4 | $v / 2
checked -> $v + $small | $v * 2 | $v * $v % 11 | $v + n | $v
calm_sum -> $out = $v | if $v > $out { $out = $v } | if $test { $out = $v }
checked_sum -> $out = $out + $v | $out = ($out * 3 + $v) % 1000 | $out = $out + 1 | $out = $v - $out

print -> seen$id = $v; seen$id?; | if $test { seen$id = $v; seen$id? } | say($v); | seen$id = fn(v) { v? }; seen$id($v);
failure -> if $v == chosen { $wrong } | if $v == chosen { $wrong } | fail($v == chosen);
failure -> p$id = 10 / ($v - chosen); | p$id = 9223372036854775807 - chosen + 1 + $v; | p$id = at(range(chosen), $v);
failure -> p$id = {}; if $v != chosen { p$id.f = 1 } q$id = p$id.f; | p$id = true; if $v == chosen { p$id = 1 } if p$id { }
failure -> p$id = [1]; if $v == chosen { p$id = 1 } $listed | p$id = 1; if $v == chosen { p$id = [] } q$id = p$id $compared 1;
failure -> p$id = {}; if $v != chosen { p$id.f = fail } p$id.f(false); | p$id = false; if $v == chosen { p$id = {} } if p$id { } else { q$id = 1 }
failure -> p$id = fn() { }; if $v == chosen { p$id = $uncallable } p$id();
wrong -> p$id = $v / 0 | p$id = $v % 0 | p$id = at([1], 1) | p$id = put([1], 1, 0) | p$id = 9223372036854775807 * 2
wrong -> p$id = -9223372036854775807; q$id = p$id - 2 | p$id = {}; p$id.f.g = 1 | p$id = len($v) | p$id = !$v
listed -> q$id = len(p$id); | for q$id in p$id { } | p$id = append(p$id, 1); | q$id = concat([1], p$id);
compared -> == | < | !=
uncallable -> 1 | fn(v) { }

add -> $out = append($out, $made);
body -> $effect $emit | $effect $emit | $emit $effect
emit -> $add | $add | $add | if $test { $add } | if $test { $add } | if $test { continue } $add | $add $add
emit -> if $test { $add } else { $add $add } | $out = concat($out, [$made, $made]); | for y$id in range($v % 3) { $add }
emit -> for y$id in range(3) { if y$id == $v { $leave } $add } | if $seldom { $exit } $add | $add if $seldom { $exit }
emit -> item$id = $made; $out = append($out, item$id); | $tangle
tangle -> if len($out) < 3 { $add } | $out = concat([$made], $out); | if $seldom { $out = [] } $add
tangle -> $add $out = put($out, 0, $made); | $add $out.tag = 1; | $add if $seldom { $out? }
context -> n = 6; § | n = 6; § | fn main(n) { § } main(6) | for n in [3, 6] { § } | supply n; §
leave -> break | continue
start -> $out = []; | $out = []; | $out = []; | $out = []; | $out = []; | $out = [$constant]; | $out = [$constant, $constant];
finish ->  |  |  |  |  |  |  |  |  | $out = append($out, $constant); | $out = concat($out, [$constant]);

produce -> $start for $x in range($count) { $body } $finish | $start for $x in [3, 0, 4, 1, 2] { $body } $finish
produce -> $start $x = 0; while $x < $count { $x = $x + 1; $body } $finish | $start for $x in range(n) { $body }
produce -> $start $x = 0; while true { $x = $x + 1; if $x > 5 { break } $body }
produce_call -> range($count) | map(range($count), fn[captures]($x) { $effect return $made })
produce_call -> map(range($count), fn[captures]($x) { $effect return $made })
transform -> $start for $x in $in { $body } $finish
transform_call -> map($in, fn[captures]($x) { $effect return $made })
transform_call -> flat_map($in, fn[captures]($x) { $effect if $test { return [] } return [$made, $made] })
transform_call -> map($in, fn[last = $constant, captures]($x) { $effect before = last; last = $made; return before })
select -> $start for $x in $in { $effect if $test { $out = append($out, $x) } }
select_call -> filter($in, fn[captures]($x) { $effect return $test })
select_call -> filter($in, fn[odd = false, captures]($x) { $effect odd = !odd; return odd })
select_call -> take_while($in, fn[captures]($x) { $effect return !($seldom) })
fold -> $out = 0; for $x in $in { $effect $step } | $out = 0; for $x in $in { $effect $step }
fold -> $out = 0; for $x in $in { $step; $effect } | $out = $earlier; for $x in $in { $effect $step }
fold -> $out = 0; for i$id in range(len($in)) { $x = at($in, i$id); $effect $step }
fold -> $out = 0; if len($in) > 0 { $before for $x in $in { $effect $step } }
before ->  |  | $out = 1; | n?; | p$id = 1 / (n - 3);
fold -> $out = len($in); | $out = 0; for $x in $in { $effect $step }
step -> $sum | $sum | $sum | if $seldom { $exit } $sum | $sum; if $seldom { $exit } | if $test { continue } $sum
step -> if $v > $earlier { $sum } | for y$id in range(2) { if $test { $leave } $sum } | if $v < len($in) { $sum }
fold_call -> fold($in, 0, fn[captures]($out, $x) { $effect $sum; return $out })
fold_call -> find($in, fn[captures]($x) { $effect return $seldom })

slot -> $v % 3 | $v % 3 | $v % 2
lists -> $out = [[], [], []]; | $out = []; for k$id in range(3) { $out = append($out, []) }
group -> $lists for $x in $in { $effect k$id = $slot; $out = put($out, k$id, append(at($out, k$id), $x)) }
group -> $lists for $x in $in { $out = put($out, #slot, append(at($out, #slot), $x)); $effect }
group -> $lists for $x in $in { $effect g$id = at($out, #slot); g$id = append(g$id, $x); $out = put($out, #slot, g$id) }
group_call -> partition($in, fn[captures]($x) { $effect return $slot })
group_by_key -> $out = []; for $x in $in { $effect $search $open $enter }
group_by_key_call -> buckets($in, fn[captures]($x) { $effect return $slot })
search -> key$id = $slot; k$id = 0; while k$id < len($out) { g$id = at($out, k$id); if g$id.key == key$id { break } k$id = k$id + 1 }
open -> if k$id == len($out) { $out = append($out, {key = key$id, rows = []}) }
enter -> g$id = at($out, k$id); g$id.rows = append(g$id.rows, $x); $out = put($out, k$id, g$id)
"#;

/// More patterns for those rules, with indices, reals, dicts, the library and files.
const DATA: &str = r#"
checked_sum -> $out += $v | $out -= $v
tangle -> $add $out[0] = $made; | $add $out = pop($out); | $add if $seldom { $out[0]? }
failure -> p$id = 1.0 / real($v - chosen); | p$id = put(dict(), chosen, 0); if has(p$id, $v) { $missing }
missing -> q$id = p$id["absent"] | p$id["absent"] += 1 | q$id = int("x") | q$id = pop([]) | q$id = "ab"[2] | q$id = 1e308 * 10.0
missing -> q$id = slice([1], 0, 2) | q$id = 1 == 1.0 | q$id = [{}] < [1] | q$id = sqrt(-1.0) | q$id = chr(-1) | q$id = [1]; q$id[1] = 0
produce -> $start for $x in range(1, $count) { $body } $finish | $start for row$id in $table { $x = row$id.k; $body } $finish
produce -> $start for row$id in $table { $x = row$id.k; $body } | $start for line$id in $lines { $x = len(line$id) % 7; $body }
produce_call -> map($table, fn[captures](row) { $x = row.k; $effect return $made })
select -> $start met$id = dict(); for $x in $in { $effect if !has(met$id, $key) { $out = append($out, $x) } met$id[$v] = true }
select_call -> sort_by($in, fn[captures]($x) { $effect return -$slot }) | filter($in, fn[captures](ref $x) { $effect return $test })
fold -> $out = 0; sum$id = 0.0; for $x in $in { $effect sum$id += real($v) * 0.1 } $out = int(sum$id * 1e17 / 64.0);
fold -> $out = 0; for i$id in range(len($in)) { $x = $in[i$id]; $effect $step }
fold -> c$id = dict(); for $x in $in { $effect c$id[#key] = get(c$id, #key, 0) + 1 } $out = get(c$id, 1, len(c$id));
fold_call -> int(fold($in, 0.0, fn[captures]($out, $x) { $effect return $out * 0.5 + real($v) }))
group -> $lists for $x in $in { $effect $out[#slot] = append($out[#slot], $x) }

key -> $slot | $slot | text($slot) | {k = $slot, name = "a"} | [real($slot)]
group_in_dict -> $out = dict(); for $x in $in { $effect $out[#key] = append(get($out, #key, []), $x) }
group_in_dict -> $out = dict(); for $x in $in { k$id = $key; $out = put($out, k$id, append(get($out, k$id, []), $x)); $effect }
group_in_dict -> $out = dict(); for $x in $in { $effect k$id = $key; if !has($out, k$id) { $out[k$id] = $first } $join }
group_in_dict_call -> group_by($in, fn[captures]($x) { $effect return $key })
first -> [] | [] | [] | [$x]
join -> $out[k$id] = append($out[k$id], $x) | if $test { $out[k$id] = append($out[k$id], $x) }
"#;

/// Some programs hide the library's functions with these.
const OWN_LIBRARY: &str = "\
fn map(xs, f) { out = []; for x in xs { out = append(out, f(x)) } return out }
fn filter(xs, f) { out = []; for x in xs { if f(x) { out = append(out, x) } } return out }
fn fold(xs, total, f) { for x in xs { total = f(total, x) } return total }";

const FUNCTIONS: &str = "\
fn say(v) { v? }
fn fail(now) { if now { none = at([], 0) } }
fn flat_map(xs, f) { out = []; for x in xs { out = concat(out, f(x)) } return out }
fn take_while(xs, f) { out = []; for x in xs { if !f(x) { break } out = append(out, x) } return out }
fn find(xs, f) { for x in xs { if f(x) { return 1 } } return 0 }
fn partition(xs, f) { out = [[], [], []]; for x in xs { k = f(x); out = put(out, k, append(at(out, k), x)) } return out }
fn position(groups, key) { k = 0; for g in groups { if g.key == key { return k } k = k + 1 } return k }
fn buckets(xs, f) { out = []; for x in xs { key = f(x); k = position(out, key); \
    if k == len(out) { out = append(out, {key = key, rows = [x]}) } \
    else { g = at(out, k); g.rows = append(g.rows, x); out = put(out, k, g) } } return out }";

/// A program's text and inputs.
pub(super) fn program(mut random: Random, size: usize) -> (String, Vec<String>) {
    let middle = random.below(size.div_ceil(3).min(3) + 1);
    let grouping =
        random.weighted(&[(8, None), (1, Some("group")), (1, Some("group_by_key")), (4, Some("group_in_dict"))]);
    let folds = random.weighted(&[(1, 0), (9, 1), (3, 2), (1, 3)]).min(size);
    let stages = 1 + middle + usize::from(grouping.is_some()) + folds;
    let mut pipeline = Pipeline::new(random, stages);
    pipeline.stage("produce");
    for _ in 0..middle {
        let rule = pipeline.grammar.random.pick(&["transform", "transform", "select"]);
        pipeline.stage(rule);
    }
    match grouping {
        Some(rule) => pipeline.fold_groups(rule, folds),
        None => pipeline.fold(folds),
    }
    pipeline.finish()
}

/// An effect, in a stage or after it.
#[derive(Clone, Copy)]
struct Placed {
    effect: Effect,
    stage: usize,
    is_after: bool,
}

/// A fault that stands in the text as its `name` until the values that reach it are known.
struct Pending {
    name: String,
    value: String,
    failure: String,
}

struct Pipeline {
    grammar: Grammar,
    effects: Vec<Placed>,
    faults: Vec<Pending>,
    functions: String,
    statements: String,
    /// What to print once the stages have run.
    results: Vec<String>,
    /// The number of the next stage.
    stage: usize,
    /// The last list, as a variable or as a call that is yet to be made.
    list: String,
    element: Element,
}

impl Pipeline {
    fn new(mut random: Random, stages: usize) -> Self {
        let (kinds, mut stage) = (random.weighted(EFFECTS), random.below(stages));
        let place = |&effect| {
            stage = (stage + random.weighted(&[(1, 0), (4, 1), (4, stages - 1), (1, 2)])) % stages;
            Placed { effect, stage, is_after: random.percent(20) }
        };
        let effects = kinds.iter().map(place).collect();
        // Arithmetic may overflow, which would be a second reason to keep apart a stage that prints.
        let is_calm = random.percent(if kinds.contains(&Print) || kinds.contains(&Fault) { 75 } else { 15 });
        let (first, write, read) = random.pick(STATES);
        let mut grammar = Grammar::new(random, &[RULES, DATA, SOURCES]);
        grammar.set("e", if is_calm { "$calm" } else { "$checked" });
        grammar.set("sum", if is_calm { "$calm_sum" } else { "$checked_sum" });
        grammar.set("write", write);
        grammar.set("read", read);
        grammar.set("earlier", "n");
        let has_state = kinds.contains(&Write);
        Pipeline {
            grammar,
            effects,
            faults: Vec::new(),
            functions: String::new(),
            statements: if has_state { format!("state = {first};\n") } else { String::new() },
            results: Vec::from_iter(has_state.then(|| "state".into())),
            stage: 0,
            list: String::new(),
            element: INTEGER,
        }
    }

    fn has(&self, is_after: bool, effect: Effect) -> bool {
        self.effects.iter().any(|it| (it.stage, it.is_after, it.effect) == (self.stage, is_after, effect))
    }

    /// The statements of the effects in this stage, or after it.
    fn effects(&mut self, is_after: bool) -> String {
        let mut text = String::new();
        if self.has(is_after, Write) {
            text += &self.grammar.expand("$write; ");
        }
        if self.has(is_after, Print) {
            text += &self.grammar.expand("$print ");
        }
        if self.has(is_after, Fault) {
            let name = format!("fault{}", self.faults.len());
            text += &format!("<{name}> ");
            let [value, failure] = ["$v", "$failure"].map(|pattern| self.grammar.expand(pattern));
            self.faults.push(Pending { name, value, failure });
        }
        text
    }

    /// Adds a stage that makes a list.
    fn stage(&mut self, rule: &str) {
        let element =
            if ["produce", "transform"].contains(&rule) { self.grammar.random.pick(ELEMENTS) } else { self.element };
        self.grammar.set("made", element.0);
        self.grammar.set("constant", element.0.replace("$e", "$small"));
        self.list = self.apply(rule, "xs");
        self.element = element;
        let after = self.after();
        if !after.is_empty() || self.grammar.random.percent(60) {
            self.name_list();
        }
        self.statements += &after;
    }

    /// Writes a stage inline or in a function, and gives an expression for its result.
    fn apply(&mut self, rule: &str, result: &str) -> String {
        let (id, is_first) = (self.stage, self.list.is_empty());
        let (reads, random) = (self.has(false, Read), &mut self.grammar.random);
        // A function gets a copy of the state, so only stages that are inline can share it.
        let shares = self.effects.iter().any(|it| it.stage == id && matches!(it.effect, Read | Write));
        let is_inline = random.percent(if shares { 80 } else { 35 });
        let is_function = !is_inline && random.percent(55);
        let x = if is_inline && random.percent(80) { format!("x{id}") } else { "x".into() };
        let out = if is_inline { format!("{result}{id}") } else { "out".into() };
        let exit = if is_function && random.percent(50) { "return out" } else { "break" };
        let v = if reads { format!("(({} + $read) % 7)", self.element.1) } else { self.element.1.into() };
        let source = if is_function { "input" } else { &self.list };
        for (name, text) in
            [("id", &*id.to_string()), ("x", &x), ("v", &v), ("in", source), ("out", &out), ("exit", exit)]
        {
            self.grammar.set(name, text);
        }
        let effects = self.effects(false);
        self.grammar.set("effect", effects);
        let text = self.grammar.expand(&format!("${rule}{}", if is_inline || is_function { "" } else { "_call" }));
        let earlier = self.grammar.choose("earlier");
        let mut needed = Vec::from_iter(["n", &earlier].into_iter().filter(|name| mentions(&text, name)));
        needed.dedup();
        needed.extend(shares.then_some("state"));
        if is_inline {
            self.statements += &format!("{text};\n");
            out
        } else if is_function {
            let [parameters, arguments] = ["input", &self.list]
                .map(|list| [Vec::from_iter((!is_first).then_some(list)), needed.clone()].concat().join(", "));
            self.functions += &format!("fn stage{id}({parameters}) {{ {text}; return out }}\n");
            format!("stage{id}({arguments})")
        } else {
            text.replace("captures", &needed.join(", "))
        }
    }

    /// Ends a stage, and gives the statements that follow it.
    fn after(&mut self) -> String {
        self.grammar.set("v", if self.has(true, Read) { "$read" } else { "n" });
        self.grammar.set("id", format!("{}_after", self.stage));
        let read = if self.has(true, Read) { "seen$id = $read; seen$id?; " } else { "" };
        let text = self.grammar.expand(read) + &self.effects(true);
        self.stage += 1;
        text
    }

    /// Puts the last list in a variable, which may be used again at the end.
    fn name_list(&mut self) {
        let is_call = self.list.contains('(');
        let name = match self.grammar.random.percent(if is_call { 35 } else { 10 }) {
            true => "xs".into(),
            false if is_call => format!("list{}", self.stage),
            false => self.list.clone(),
        };
        if name != self.list {
            self.statements += &format!("{name} = {};\n", std::mem::replace(&mut self.list, name.clone()));
        }
        if self.grammar.random.percent(4) {
            self.results.push(name);
        }
    }

    /// Adds folds over the last list. A later one may need the result of the one before.
    fn fold(&mut self, count: usize) {
        if count != 1 {
            self.name_list();
        }
        for _ in 0..count {
            let (total, value) = (format!("total{}", self.stage), self.apply("fold", "total"));
            if value != total {
                self.statements += &format!("{total} = {value};\n");
            }
            match self.grammar.random.percent(20) {
                true => self.statements += &format!("{total}?;\n"),
                false => self.results.push(total.clone()),
            }
            let after = self.after();
            self.statements += &after;
            self.grammar.set("earlier", total);
        }
    }

    /// Groups the last list, and folds each group.
    fn fold_groups(&mut self, rule: &str, count: usize) {
        self.stage(rule);
        let (groups, rows) = match rule {
            "group" => ("@", "group"),
            "group_by_key" => ("@", "group.rows"),
            _ => self.grammar.random.weighted(DICT_READERS),
        };
        let groups = groups.replace('@', &std::mem::replace(&mut self.list, rows.into()));
        let is_mapped = self.grammar.random.percent(35);
        let captures = if self.results.iter().any(|name| name == "state") { "n, state" } else { "n" };
        self.statements += &match is_mapped {
            true => format!("report = map({groups}, fn[{captures}](group) {{\n"),
            false => format!("report = [];\nfor group in {groups} {{\n"),
        };
        let outer = std::mem::take(&mut self.results);
        self.fold(count);
        let mut inner = std::mem::replace(&mut self.results, outer);
        inner.extend((rows != "group").then(|| "group.key".into()));
        let in_loop = self.grammar.random.pick(&["line?\n}", "report = append(report, line)\n}"]);
        let end = if is_mapped { "return line\n});" } else { in_loop };
        self.statements += &format!("line = [{}]; {end}\n", inner.join(", "));
        self.results.push("report".into());
    }

    fn finish(mut self) -> (String, Vec<String>) {
        let prints: String = self.results.iter().map(|name| format!("{name}?; ")).collect();
        let context = self.grammar.choose("context");
        let mut text = self.functions + &context.replace('§', &(self.statements + &prints));
        let mut probing = text.replace("supply n", "n = 6");
        for Pending { name, value, .. } in &self.faults {
            probing = probing.replace(&format!("<{name}>"), &format!("{name} = {value}; {name}?;"));
        }
        let trace =
            if self.faults.is_empty() { Vec::new() } else { try_out(&with_functions(FUNCTIONS, &probing)).trace };
        for Pending { name, failure, .. } in &self.faults {
            let met = Vec::from_iter(trace.iter().filter_map(|line| line.strip_prefix(&format!("{name} = "))));
            let latest = (0..met.len()).rfind(|&index| !met[..index].contains(&met[index])).unwrap_or(0);
            let chosen = met.get(self.grammar.random.pick(&[0, latest / 2, latest, latest, latest])).unwrap_or(&"0");
            text = text.replace(&format!("<{name}>"), &failure.replace("chosen", chosen));
        }
        if self.grammar.random.percent(25) {
            text = with_functions(OWN_LIBRARY, &text);
        }
        (with_functions(FUNCTIONS, &text), Vec::from_iter(context.contains("supply").then(|| "n = 6".into())))
    }
}
