//! Seeded C++ programs with no undefined behaviour: no list is ever empty, every loop is bounded, and
//! nothing is written while something points into it.
//!
//! In a pattern, `$s`, `$l` and `$r` read a string, a list and a record, and `$S`, `$L` and `$R` write one.
//! `$x` and `$X` do so for one type that the statement picks, which is `$T`. `$o` is the statement's subject,
//! `$v` the subject's variable, `$t` a literal, `$n` a number of its own, and `$d` its depth. `$B` is a block,
//! `$O` a loop's body, `$G` a block that may jump to `out$n`, and `$F` the body of a lambda.

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    List,
    Record,
}

const SIMPLE: &[&str] = &[
    "sink($x);",
    "sink($x);",
    "sink($s);",
    "sink($s);",
    "show($x);",
    "$X = $x;",
    "$S = $t;",
    "$L = {$t};",
    "$R = Record{$s, $s, $l};",
    "change($X);",
    "$L.push_back($s);",
    "$L.emplace_back($s);",
    "$S.swap($S);",
    "sink(flip() ? $x : $x);",
    "both($x, $x);",
    "mixed($x, $x);",
    "mixed($o, $o);",
    "both($o, $o);",
    "sink(Record{$s, $s, $l});",
    "sink(List{$s, $s});",
    "sink($o), show($o);",
    "if (flip() && (sink($x), flip())) show($x);",
    "risky();",
    "if (roll(4) == 0) throw Failure{$s};",
];

const COMPOUND: &[&str] = &[
    "if (flip()) $B",
    "if (flip()) $B else $B",
    "for (int i = 0; i < 3; ++i) $O",
    "for (int i = 0; i < 2; ++i, sink($x)) $O",
    "{ int n$n = 0; while (n$n++ < 2) $O }",
    "{ int n$n = 0; do $O while (++n$n < 2); }",
    "for (int i = 0; i < 3; ++i) { $S = $t; $O }",
    "switch (roll(4)) { case 0: $B case 1: $B break; default: $B }",
    "{ $G $B out$n:; }",
    "{ int n$n = 0; again$n: $B if (++n$n < 2) goto again$n; }",
    "try { $B risky(); $B } catch (int) $B",
    "try { sink($o); risky(); $B } catch (...) { show($o); }",
    "try { $B } catch (const Failure& failure) { show(failure.why); $B }",
    "{ auto f$n = [&]() $F; $B f$n(); }",
    "{ std::function<void()> f$n = [&]() $F; $B f$n(); }",
    "{ auto f$n = [=] { show($x); }; $B f$n(); }",
    "{ auto f$n = [$v] { show($v); }; $B f$n(); }",
    "{ auto f$n = [$v]() mutable { sink($v); }; $B f$n(); f$n(); }",
];

/// The subject, of this kind, is not written until the statement ends. `$C` copies it, often for the last time by name.
const BORROWS: &[(Kind, &str)] = &[
    (Kind::Text, "{ const Text& p$n = $o; $C show(p$n); }"),
    (Kind::Text, "{ const Text& p$n = $o; show(p$n); $C }"),
    (Kind::Text, "{ const Text* p$n = &$s; if (flip()) p$n = &$o; $C show(*p$n); }"),
    (Kind::Text, "{ const Text* p$n = &$s; const Text** q$n = &p$n; *q$n = &$o; $C show(*p$n); }"),
    (Kind::Text, "{ const Text* p$n; point(p$n, $o); $C show(*p$n); }"),
    (Kind::Text, "{ const Text& p$n = either($o, $s); $C show(p$n); }"),
    (Kind::Text, "{ std::string_view p$n = $o; $C view(p$n); }"),
    (Kind::Text, "{ std::string_view p$n = $o; view(p$n); $C }"),
    (Kind::Text, "{ const char* p$n = $o.c_str(); $C view(p$n); }"),
    (Kind::Text, "{ std::vector<const Text*> p$n; p$n.push_back(&$o); $C show(*p$n[0]); }"),
    (Kind::Text, "{ auto p$n = std::cref($o); $C show(p$n.get()); }"),
    (Kind::Text, "{ remember($d, $o); $C recall($d); }"),
    (Kind::Text, "{ remember_letters($d, $o.c_str()); $C recall_letters($d); }"),
    (Kind::Text, "{ Watcher p$n; p$n.watch($o); $C p$n.report(); }"),
    (Kind::Text, "{ Guard p$n{$o}; $C }"),
    (Kind::Text, "{ Defer p$n{[&] { show($o); }}; $C }"),
    (Kind::Text, "{ auto p$n = [q = &$o] { show(*q); }; $C p$n(); }"),
    (Kind::List, "{ auto p$n = $o.begin(); $C show(*p$n); }"),
    (Kind::List, "{ const Text& p$n = $o.back(); $C show(p$n); }"),
    (Kind::List, "{ std::string_view p$n = $o[0]; $C view(p$n); }"),
    (Kind::List, "{ int n$n = 0; for (const Text& p$n : $o) { show(p$n); if (++n$n > 2) break; $C } }"),
    (Kind::Record, "{ const Record* p$n = &$o; $C show(p$n->b); }"),
    (Kind::Record, "{ const auto& [p$n, q$n, r$n] = $o; $C show(q$n); }"),
];

#[derive(Clone, Default)]
struct Scope {
    variables: Vec<(String, Kind)>,
    borrowed: Vec<String>,
    /// The statements that may leave from here.
    exits: Vec<String>,
    depth: usize,
}

struct Generator {
    random: fastrand::Rng,
    last_number: usize,
}

/// A program of `functions` functions, which prints its count of allocations on stderr.
pub fn program(seed: u64, functions: usize) -> String {
    let mut generator = Generator { random: fastrand::Rng::with_seed(seed), last_number: 0 };
    let bodies: String = (0..functions).map(|number| generator.function(number)).collect();
    let calls: String = (0..functions).map(|number| format!("drive({number}, function{number});\n")).collect();
    let prelude = include_str!("prelude.hpp");
    format!("{prelude}\n{bodies}int main() {{\n{calls}std::fprintf(stderr, \"%lu\", allocations);\n}}\n")
}

impl Generator {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.random.usize(..items.len())]
    }

    fn kind(&mut self) -> Kind {
        *self.pick(&[Kind::Text, Kind::Text, Kind::List, Kind::Record])
    }

    fn function(&mut self, number: usize) -> String {
        let variables = vec![("text".into(), Kind::Text), ("record".into(), Kind::Record)];
        let exits = vec!["return $s;".into()];
        let mut scope = Scope { variables, exits, ..Scope::default() };
        let locals = [Kind::Text, Kind::List].map(|kind| self.declare(&mut scope, kind)).join("\n");
        let (body, result) = (self.block(&scope), self.place(&scope, Kind::Text, false).unwrap());
        format!("Text function{number}(Text text, Record record) {{\n{locals}\n{body}\nreturn {result};\n}}\n\n")
    }

    fn declare(&mut self, scope: &mut Scope, kind: Kind) -> String {
        let fresh = match kind {
            Kind::Text => "$T v$n = $t;",
            Kind::List => "$T v$n = {$t, $t};",
            Kind::Record => "$T v$n{$t, $t, {$t}};",
        };
        let pattern = *self.pick(&[fresh, fresh, "$T v$n = $x;"]);
        let declaration = self.expand(pattern, scope, kind, "").unwrap();
        scope.variables.push((format!("v{}", self.last_number), kind));
        declaration
    }

    fn place(&mut self, scope: &Scope, kind: Kind, is_written: bool) -> Option<String> {
        let usable = scope.variables.iter().filter(|(name, _)| !is_written || !scope.borrowed.contains(name));
        let places = usable.flat_map(|(name, own)| {
            let fields: &[&str] = match (*own, kind) {
                _ if *own == kind => &["", ""],
                (Kind::Record, Kind::Text) => &[".a", ".b"],
                (Kind::Record, Kind::List) => &[".items"],
                _ => &[],
            };
            fields.iter().map(move |field| format!("{name}{field}"))
        });
        let places: Vec<String> = places.collect();
        (!places.is_empty()).then(|| self.pick(&places).clone())
    }

    fn block(&mut self, outer: &Scope) -> String {
        let mut scope = Scope { depth: outer.depth + 1, ..outer.clone() };
        let count = if scope.depth == 1 { self.random.usize(2..5) } else { self.random.usize(1..3) };
        let statements: Vec<String> = (0..count).map(|_| self.statement(&mut scope)).collect();
        format!("{{\n{}\n}}", statements.join("\n"))
    }

    fn statement(&mut self, scope: &mut Scope) -> String {
        loop {
            let (mut kind, mut inner, may_nest) = (self.kind(), scope.clone(), scope.depth < 3);
            let (pattern, is_borrow) = match self.random.usize(..12) {
                0 => return self.declare(scope, kind),
                1 if !scope.exits.is_empty() => (format!("if (flip()) {}", self.pick(&scope.exits)), false),
                2..5 if may_nest => (self.pick(COMPOUND).to_string(), false),
                5..7 if may_nest => {
                    let (own, pattern) = *self.pick(BORROWS);
                    kind = own;
                    (pattern.into(), true)
                }
                _ => (self.pick(SIMPLE).to_string(), false),
            };
            let subject = self.place(scope, kind, false).unwrap();
            inner.borrowed.extend(is_borrow.then(|| variable_of(&subject).into()));
            if let Some(statement) = self.expand(&pattern, &inner, kind, &subject) {
                return statement;
            }
        }
    }

    /// Fails if the pattern writes to a kind of which every variable is borrowed.
    fn expand(&mut self, pattern: &str, scope: &Scope, kind: Kind, subject: &str) -> Option<String> {
        self.last_number += 1;
        let (number, mut pieces) = (self.last_number, pattern.split('$'));
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (hole, rest) = piece.split_at(1);
            let with_exits = |exits: &[String]| Scope { exits: [&scope.exits, exits].concat(), ..scope.clone() };
            text += &match hole {
                "s" | "S" => self.place(scope, Kind::Text, hole == "S")?,
                "l" | "L" => self.place(scope, Kind::List, hole == "L")?,
                "r" | "R" => self.place(scope, Kind::Record, hole == "R")?,
                "x" | "X" => self.place(scope, kind, hole == "X")?,
                "T" => ["Text", "List", "Record"][kind as usize].into(),
                "o" => subject.into(),
                "v" => variable_of(subject).into(),
                "t" => format!("\"{}{}\"", self.pick(&["", "long enough for the heap ", "also on the heap "]), number),
                "n" => number.to_string(),
                "d" => scope.depth.to_string(),
                "B" => self.block(scope),
                "O" => self.block(&with_exits(&["break;".into(), "continue;".into()])),
                "G" => self.block(&with_exits(&[format!("goto out{number};")])),
                "F" => self.block(&Scope { exits: vec!["return;".into()], ..scope.clone() }),
                "C" if self.random.bool() => format!("sink({subject});"),
                "C" => format!("{} sink({});", self.block(scope), variable_of(subject)),
                _ => panic!("unknown hole in {pattern}"),
            };
            text += rest;
        }
        Some(text)
    }
}

fn variable_of(place: &str) -> &str {
    place.split('.').next().unwrap()
}
