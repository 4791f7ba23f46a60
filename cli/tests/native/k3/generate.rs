//! Random K3 that is well typed, ends normally, and often changes a value while something else is reading it.
//!
//! Each type is a letter: `U` unit, `I` int, `L` a list, `M` a map of lists, `R` a record, `O` an option, `C` an
//! indirection and `F` a function from a list to a list. In a pattern:
//!
//! - `[L]` is an expression of that type. `[L x#:I y#:L!]` may also use `x#` and `y#`, of which `y#` can be assigned.
//! - `[l]` is a variable or a field of that type, the same one throughout the pattern. `[l!]` can be assigned.
//! - `T` is the type that is wanted, `#` makes a name unique, and `?` is a digit.

use std::collections::HashMap;

use fastrand::Rng;

const PRELUDE: &str = "
typedef list = collection {elem: int} @Seq
typedef table = collection {key: int, value: list} @Map
declare number : mut int
declare list : mut list
declare table : mut table
declare record : mut {n: mut int, all: mut list}
declare maybe : mut option mut list
declare cell : mut ind mut list = ind mut range 0
declare grow : list -> list = \\all -> (all.insert {elem: number}; number = (number + 1) % 10; all)
declare digits : list -> int = \\all -> all.fold (\\sum -> \\x -> (7 * sum + x.elem) % 100) 0
declare blank : () -> table = \\_ -> empty {key: int, value: list} @Map
declare reset : () -> () = \\_ -> (
  number = 1; list = range 2; record = {n: 2, all: range 3}; maybe = (Some range 1); cell = (ind mut range 2);
  table = blank (); table.insert {key: 0, value: range 1}; table.insert {key: 1, value: range 2}
)
declare globals : () -> string = \\_ -> show (number, list, table, record, maybe, cell)
trigger report : list = \\all -> print (show all)
";

const GLOBALS: &str = "number:I! list:L! table:M! record:R! record.n:I! record.all:L! maybe:O! cell:C! grow:F";

/// For the types of [`GENERAL_TYPES`].
const GENERAL: &[&str] = &[
    "[U]; [T]",
    "[U]; [U]; [T]",
    "if [I] % 2 == 0 then [T] else [T]",
    "let x# = [I] in [T x#:I]",
    "let x# = [L] in [T x#:L]",
    "let x# = [l] in [U x#:L]; [U x#:L]; print (show (x#, [l])); [T x#:L]",
    "let x# = [l] in if [I] % 2 == 0 then [l].clear (); print (show x#); [T x#:L] else [T]",
    "let x# = [l] in (range 2).iterate (\\_ -> (print (show x#); [l].insert {elem: ?})); [T]",
    "let x# = mut [L] in [U x#:L!]; [T x#:L!]",
    "let x# = mut [I] in [U x#:I!]; [T x#:I!]",
    "let x# = mut [M] in [U x#:M!]; print (show x#); [T x#:M!]",
    "let x# = mut [r] in [U x#:R! x#.n:I! x#.all:L!]; print (show x#); [T x#:R! x#.n:I! x#.all:L!]",
    "let x# = [C] in [T x#:C]",
    "let f# = (\\x# -> [L x#:L]) in [U f#:F]; ignore (digits (f# [L]), digits (f# [l])); [T f#:F]",
    "(\\x# -> \\y# -> [T x#:L y#:L]) [L] [L]",
    "bind [r] as {n: n#, all: x#} in [U n#:I! x#:L!]; [T n#:I! x#:L!]",
    "bind (mut [L], mut [L]) as (x#, y#) in [U x#:L! y#:L!]; [T x#:L! y#:L!]",
    "bind [C] as ind x# in [U x#:L!]; [T x#:L!]",
    "case [o] of { Some x# -> [U x#:L!]; [T x#:L!] } { None -> [T] }",
    "case [O] of { Some x# -> [T x#:L] } { None -> [T] }",
    "[m].lookup {key: [I] % 3, value: range 0} (\\_ -> [T]) (\\e# -> ([U e#.value:L]; [T e#.value:L]))",
    "[l].safe_at ([I] % 3) (\\_ -> [T]) (\\e# -> ([U]; [T e#.elem:I]))",
    "if [l].size () < 5 then [l].fold (\\x# -> \\e# -> [T x#:T e#.elem:I]) [T] else [T]",
    "[m].fold (\\x# -> \\e# -> [T x#:T e#.value:L e#.key:I]) [T]",
];
const GENERAL_TYPES: &str = "UILM";

/// The first of each type has no expression in it. Loops and doublings are guarded, to keep the values small.
const PATTERNS: &[(char, &[&str])] = &[
    (
        'U',
        &[
            "[l].insert {elem: ?}",
            "[l].insert {elem: [I]}",
            "[l].clear ()",
            "[l].erase {elem: [I] % 3}",
            "[i!] = [I]",
            "[l!] = [L]",
            "[l!] = [f] [l!]",
            "[m!] = [M]",
            "[r!] = [R]",
            "[o!] = [O]",
            "[c!] = [C]",
            "print (show ([l], [U], [l]))",
            "print (show ([M], [R], [O]))",
            "(report, me) <- [L]",
            "if [l].size () < 5 then [l].iterate (\\e# -> [U e#.elem:I]) else ()",
            "[m].iterate (\\e# -> [U e#.value:L e#.key:I])",
            "[m].insert {key: [I] % 3, value: [L]}",
            "[m].erase {key: [I] % 3, value: range 0}",
            "[m].insert_with {key: [I] % 3, value: [L]} (\\a# -> \\b# -> {key: a#.key, value: [L a#.value:L b#.value:L]})",
            "[m].upsert_with {key: ? % 3, value: range 0} (\\_ -> {key: 0, value: [L]}) (\\e# -> ([U e#.value:L]; e#))",
        ],
    ),
    ('I', &["?", "[i]", "[i]", "digits [L]", "[l].size ()", "[M].size ()", "([I] + 3 * [I]) % 100", "[R].n"]),
    (
        'L',
        &[
            "range (? % 4)",
            "[l]",
            "[l]",
            "[f] [L]",
            "[R].all",
            "if [l].size () < 5 then [l].combine [L] else [l]",
            "if [l].size () < 5 then [l].map (\\e# -> [I e#.elem:I]) else [l]",
            "if [l].size () < 5 then ([l].filter (\\e# -> [I e#.elem:I] % 2 == 0)).map (\\e# -> [I e#.elem:I]) else [l]",
        ],
    ),
    (
        'M',
        &[
            "blank ()",
            "[m]",
            "[m].filter (\\e# -> [I e#.value:L] % 2 == 0)",
            "[m].map (\\e# -> {key: e#.key, value: [L e#.value:L]})",
            "[m].group_by (\\e# -> e#.key % 2) (\\x# -> \\e# -> [L x#:L e#.value:L]) [L]",
        ],
    ),
    ('R', &["record", "[r]", "{n: mut [I], all: mut [L]}"]),
    ('O', &["maybe", "Some mut [L]", "if [I] % 2 == 0 then None mut else [o]"]),
    ('C', &["cell", "[c]", "ind mut [L]"]),
];

const DEPTH: u32 = 3;

#[derive(Clone)]
struct Place {
    path: String,
    ty: char,
    is_mutable: bool,
}

struct Generator {
    random: Rng,
    names: u32,
}

/// A whole program, which runs each case in turn.
pub fn program(cases: &[String]) -> String {
    let sources =
        (0..cases.len()).map(|index| format!("source s{index} : () = value ()\nfeed s{index} |> case{index}\n"));
    let cases = cases.iter().enumerate().map(|(index, case)| case.replace('~', &index.to_string()));
    [PRELUDE.into()].into_iter().chain(cases).chain(sources).collect()
}

/// A function and a trigger, whose names have `~` for their number. It doesn't depend on the cases before it.
pub fn case(random: Rng) -> String {
    let mut generator = Generator { random, names: 0 };
    let pattern = "declare function~ : list -> list = \\x -> ([U x:L]; [L x:L])\n\
                   trigger case~ : () = \\_ -> (reset (); [U function~:F]; print (show [L function~:F]); print (globals ()))\n";
    generator.fill(pattern, 'U', &Vec::from_iter(GLOBALS.split(' ').map(place)), DEPTH)
}

fn place(text: &str) -> Place {
    let (path, ty) = text.split_once(':').unwrap();
    Place { path: path.into(), ty: ty.chars().next().unwrap(), is_mutable: ty.ends_with('!') }
}

impl Generator {
    fn expression(&mut self, ty: char, places: &[Place], depth: u32) -> String {
        let own = PATTERNS.iter().find(|(each, _)| *each == ty).unwrap().1;
        let pattern = match depth {
            0 if ty != 'U' && self.random.u8(..4) > 0 => &format!("[{}]", ty.to_ascii_lowercase()),
            0 => own[0],
            _ if GENERAL_TYPES.contains(ty) && self.random.bool() => self.random.choice(GENERAL).unwrap(),
            _ => self.random.choice(own).unwrap(),
        };
        format!("({})", self.fill(pattern, ty, places, depth.saturating_sub(1)))
    }

    fn fill(&mut self, pattern: &str, ty: char, places: &[Place], depth: u32) -> String {
        self.names += 1;
        let pattern = pattern.replace('#', &self.names.to_string()).replace('T', &ty.to_string());
        let pattern = pattern.replace('?', &self.random.u8(..10).to_string());
        let (mut text, mut chosen) = (String::new(), HashMap::new());
        for (index, piece) in pattern.split(['[', ']']).enumerate() {
            let letter = piece.chars().next().unwrap_or_default();
            if index % 2 == 0 {
                text += piece;
            } else if letter.is_lowercase() {
                text += chosen.entry(piece).or_insert_with(|| self.choose(places, letter, piece.ends_with('!')));
            } else {
                let inner = Vec::from_iter(places.iter().cloned().chain(piece.split(' ').skip(1).map(place)));
                text += &self.expression(letter, &inner, depth);
            }
        }
        text
    }

    /// The newest places are the likeliest.
    fn choose(&mut self, places: &[Place], letter: char, is_assigned: bool) -> String {
        let fits = |place: &&Place| place.ty.eq_ignore_ascii_case(&letter) && (place.is_mutable || !is_assigned);
        let fitting = Vec::from_iter(places.iter().filter(fits));
        fitting[self.random.usize(..fitting.len()).max(self.random.usize(..fitting.len()))].path.clone()
    }
}
