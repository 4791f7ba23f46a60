//! Every short program over a few names.
//!
//! Random programs seldom use the same two names in several statements in a row, which is where bids and
//! aliases meet. In the patterns here `X`, `Y` and `Z` stand for any name, and `@` for any bid.

use sysm_calculus::Program;

use crate::reference::{self, Settings};

/// Each name, with a first value that can be looped over and has the field `f`.
const NAMES: [(&str, &str); 3] =
    [("a", "a = [[1], [2]]; a.f = [[3]]"), ("b", "b = [[4], [5]]; b.f = [[6]]"), ("c", "c = [[7]]; c.f = [[8]]")];

/// A program defines those that it calls.
pub(crate) const FUNCTIONS: [(&str, &str); 5] = [
    ("own(", "fn own(p) { return p }"),
    ("borrow(", "fn borrow(ref p) { return p }"),
    ("forward(", "fn forward(fwd p) { return move p }"),
    ("first(", "fn first(ref p, q) { return p }"),
    ("zero(", "fn zero(p) { p = [9]; return 0 }"),
];

/// Statements about whole variables.
pub const WHOLE: &[&str] = &["X = @Y", "X = [[0]]", "X = null", "X?"];
/// Statements about fields and elements.
pub const PARTS: &[&str] = &["X = @Y.f", "X.f = @Y", "X.f = [[0]]", "X.f = null", "X.f?", "for X in @Y { }"];
/// Assignments of computed values, and ones that a run may skip.
pub const COMPUTED: &[&str] = &[
    "X = {f = @Y}",
    "X = append(@Y, [0])",
    "X = at(Y, zero(@Z))",
    "X = own(@Y)",
    "X = borrow(@Y)",
    "X = forward(@Y)",
    "X = first(@Y, @Z)",
    "X = fn[f = @Y]() { f = [f] }",
    "X()",
    "X.f()",
    "if 0 < 1 { X = @Y }",
    "if 1 < 0 { X = @Y }",
    "for X in @Y { break }",
];

/// Where the statements stand.
#[derive(Clone, Copy, Debug)]
pub enum Context {
    /// One after another at the top level.
    TopLevel,
    /// In a loop of two rounds.
    Loop,
    /// In a loop that gives `b` the elements of `a`, with each bid.
    Elements,
    /// In a function whose parameter is `a`, with each ask and each bid.
    Parameter,
    /// In a closure that captures `a` and is called twice.
    Capture,
}

impl Context {
    /// `FIRST` stands for the start of `a`, and `REST` for that of the other names.
    fn patterns(self) -> Vec<String> {
        let calls = ["run(a); a?", "run(move a)", "run(ref a); a?"];
        let with_ask = |ask| calls.map(|call| format!("fn run({ask}a) {{ REST; BODY; END }} FIRST; {call}"));
        match self {
            Context::TopLevel => vec!["FIRST; REST; BODY; END".into()],
            Context::Loop => vec!["FIRST; REST; for i in range(2) { BODY } END".into()],
            Context::Elements => vec!["FIRST; REST; for b in @a { BODY } END".into()],
            Context::Parameter => ["", "ref ", "fwd "].map(with_ask).concat(),
            Context::Capture => vec!["FIRST; run = fn[a = a]() { REST; BODY; END }; run(); run()".into()],
        }
    }

    fn treats_names_alike(self) -> bool {
        matches!(self, Context::TopLevel | Context::Loop)
    }
}

/// The programs that start each name, run up to `length` statements, and print one name or all.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// Two or three.
    pub names: usize,
    /// The patterns of the statements.
    pub statements: &'static [&'static [&'static str]],
    /// The most statements.
    pub length: usize,
    /// Where they stand.
    pub context: Context,
    /// Whether `@` is only ever a copy.
    pub only_copies: bool,
}

impl Family {
    /// Visits the text of each program. Some have a `ref` where none may stand.
    ///
    /// It leaves out those that differ from another only in their names, or in statements after a fault.
    pub fn for_each(&self, visit: &mut dyn FnMut(String)) {
        let names: Vec<_> = NAMES[..self.names].iter().map(|(name, _)| *name).collect();
        let starts: Vec<_> = NAMES[..self.names].iter().map(|(_, start)| *start).collect();
        let bids: &[&str] = if self.only_copies { &[""] } else { &["", "move ", "ref "] };
        let mut statements: Vec<String> = self.statements.concat().into_iter().map(String::from).collect();
        for placeholder in ["X", "Y", "Z"] {
            statements = expand(statements, placeholder, &names);
        }
        let statements = expand(statements, "@", bids);
        let mut endings: Vec<_> = names.iter().map(|name| format!("{name}?")).collect();
        endings.push(endings.join("; "));
        let mentioned = if self.context.treats_names_alike() { 0 } else { names.len() };
        for pattern in expand(self.context.patterns(), "@", bids) {
            let pattern = pattern.replace("FIRST", starts[0]).replace("REST", &starts[1..].join("; "));
            Walk { pattern, statements: &statements, endings: &endings, visit }.extend("", mentioned, self.length);
        }
    }
}

/// Every way to put one of `choices` for each `placeholder`.
fn expand(patterns: Vec<String>, placeholder: &str, choices: &[&str]) -> Vec<String> {
    let expanded = |pattern: String| {
        if !pattern.contains(placeholder) {
            return vec![pattern];
        }
        expand(choices.iter().map(|choice| pattern.replacen(placeholder, choice, 1)).collect(), placeholder, choices)
    };
    patterns.into_iter().flat_map(expanded).collect()
}

struct Walk<'w> {
    pattern: String,
    statements: &'w [String],
    endings: &'w [String],
    visit: &'w mut dyn FnMut(String),
}

impl Walk<'_> {
    fn extend(&mut self, body: &str, mentioned: usize, room: usize) {
        for statement in self.statements {
            let Some(mentioned) = mentions_in_order(statement, mentioned) else { continue };
            let body = format!("{body}{statement}");
            for ending in self.endings {
                let text = self.text(&body, ending);
                (self.visit)(text);
            }
            if room > 1 && self.runs_past(&body) {
                self.extend(&format!("{body}; "), mentioned, room - 1);
            }
        }
    }

    fn text(&self, body: &str, ending: &str) -> String {
        let called = FUNCTIONS.iter().filter(|(call, _)| body.contains(call));
        let functions: String = called.map(|(_, function)| format!("{function}\n")).collect();
        functions + &self.pattern.replace("BODY", body).replace("END", ending)
    }

    fn runs_past(&self, body: &str) -> bool {
        let program = Program::parse(self.text(&format!("{body}; past = 0; past?"), "")).expect("the program is short");
        // The reference needs a program without static errors, and more statements would mend none.
        program.lower().errors.is_empty()
            && reference::run(&program, &[], Settings { canonical: false, fuel: u64::MAX })
                .trace
                .contains(&"past = 0".into())
    }
}

/// How many names have been mentioned after `statement`, unless it mentions one before an earlier one.
fn mentions_in_order(statement: &str, mentioned: usize) -> Option<usize> {
    let words = statement.split(|each: char| !each.is_alphabetic());
    let mut indices = words.filter_map(|word| NAMES.iter().position(|(name, _)| *name == word));
    indices.try_fold(mentioned, |mentioned, index| (index <= mentioned).then_some(mentioned.max(index + 1)))
}
