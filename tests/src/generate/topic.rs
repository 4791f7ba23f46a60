//! Programs about two variables, `a` and `b`, that grow by the statements of a topic.
//!
//! No types are tracked: a statement stays if the program reaches it and still ends normally. Every variable has a value
//! from the start and none is moved, so the result is partition-safe.

use sysm_calculus::token::{Kind, Tokens};

use super::grammar::{Grammar, try_out, with_functions};
use super::random::Random;

/// Where a statement can be added.
const GAP: &str = "§";

/// Stands before a new statement while it is tried out.
const MARK: &str = "reached = 1; reached?; ";

/// How often a statement's pattern is drawn from before it is given up.
const ATTEMPTS: usize = 5;

/// A few programs get so many idle statements, since the compiler cuts long functions and doesn't copy them.
const PADDED: usize = 400;
const PADDING: &str = "if i > 9 { j = 0 }; ";

/// Topics that share functions. Each topic has the rules `value`, for what the variables start as, and `step`.
pub(super) struct Subject {
    pub functions: &'static str,
    pub rules: &'static str,
    pub topics: &'static [&'static str],
}

/// Where the statements stand, unless the subject has a rule `context` of its own.
const CONTEXTS: &str = "
context -> § $end | § $end | for i in range(3) { § } $end | for i in range(3) { § } $end
context -> fn run(a, b, i, j) { § $end return a } a = run(a, b, 0, 1); a = run(b, a, 1, 1); a?
context -> fn run(a, b, i, j) { for i in range(2) { § } return {a = a, b = b} } both = run(a, b, i, j); both?
context -> run = fn[a = a, b = b, j = j](i) { § }; run(0); twin = run; run(1); twin(2); run?; twin?
end -> a?; b?; | a?; b?; | a?; b?; | a?;
";

const RULES: &str = r#"
statement -> $new | $new | $new | $new | $new | $new | if $test { §$new; § } | if $test { §$step; § } else { $new; § }
statement -> for j in range(2) { §$new; § } | for i in range(3) { §$new; if $test { $jump } § } | $new; $x? | $new; $x?
second -> $value | $value | a
jump -> break | continue
test -> i == 0 | i == 1 | i > 0 | i != j | j == 1 | i < 2
x -> a | a | b
y -> a | b
t -> t$digit
u -> u$digit
digit -> 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9
int -> 0 | 1 | 2 | 7 | i | j
text -> "" | "a" | "é日" | "14 bytes long." | "15 bytes long.." | "16 bytes long..." | "日本語日本" | "14 bytes long.é"
text -> "a\u0000b" | "\"\n\\??/" | "a string that no small buffer holds"
stranger -> 3 | true | $text | [] | [1, "a"] | [[2], []] | {} | {f = 1} | {f = $text, unnamed = [1]} | [{f = 1}, {g = 2}]
dependent -> a.unnamed = $stranger | a.f = $stranger | a.g = 1; a.g.unnamed = 2 | a = [a, a] | a = a | a = a
"#;

/// A program's text and inputs.
pub(super) fn program(mut random: Random, size: usize, subject: &Subject) -> (String, Vec<String>) {
    let mut rules = vec![RULES, subject.rules, random.pick(subject.topics)];
    rules.extend((!subject.rules.contains("\ncontext -> ")).then_some(CONTEXTS));
    if random.percent(25) {
        rules.push(random.pick(subject.topics));
    }
    let mut grammar = Grammar::new(random, &rules);
    let variety = grammar.random.pick(&[1, 1, 2, 2, 3]);
    grammar.narrow("value", variety);
    grammar.narrow("element", variety);
    let (first, body) = (grammar.expand("a = $value;"), grammar.expand("b = $second; $context"));
    let mut draft = Draft { grammar, functions: subject.functions, first, body };
    for _ in 0..size {
        draft.add_statement("ok");
    }
    if draft.grammar.random.percent(1) {
        draft.body =
            draft.body.replace(GAP, &[GAP, &PADDING.repeat(PADDED / draft.body.matches(GAP).count())].concat());
    }
    if draft.grammar.random.percent(25) {
        (0..3).any(|_| draft.add_statement("error"));
    }
    let input = if draft.grammar.random.percent(20) { draft.input() } else { None };
    let first = if input.is_some() { "supply a;" } else { &draft.first };
    (draft.text(first, &draft.body), Vec::from_iter(input))
}

struct Draft {
    grammar: Grammar,
    functions: &'static str,
    /// The statement that starts `a`.
    first: String,
    body: String,
}

impl Draft {
    fn text(&self, first: &str, body: &str) -> String {
        with_functions(self.functions, &format!("i = 0; j = 1; {first} {}\n", body.replace(GAP, "")))
    }

    /// Tries to add a statement with which the program has this ending.
    fn add_statement(&mut self, ending: &str) -> bool {
        let (pattern, step) = (self.grammar.choose("statement"), self.grammar.choose("step"));
        self.grammar.set("new", [MARK, &step].concat());
        // Code that never runs must compile too, whatever it would do.
        let may_be_idle = self.grammar.random.percent(5);
        for _ in 0..ATTEMPTS {
            let gaps: Vec<usize> = self.body.match_indices(GAP).map(|(offset, _)| offset).collect();
            let mut longer = self.body.clone();
            longer.insert_str(self.grammar.random.pick(&gaps), &format!("{GAP}{};\n", self.grammar.expand(&pattern)));
            let run = try_out(&self.text(&self.first, &longer));
            if run.ending == ending && (may_be_idle || run.trace.iter().any(|line| line.starts_with("reached"))) {
                self.body = longer.replace(MARK, "");
                return true;
            }
        }
        false
    }

    /// An input for `a`: what the program grew around, perhaps with more dependents, or something else entirely.
    fn input(&mut self) -> Option<String> {
        let change = self.grammar.random.pick(&["$dependent", "$dependent", "a = $stranger; $dependent"]);
        let change = self.grammar.expand(&format!("{change}; a?"));
        // No input holds a function or a dict, whose `:` is no token.
        let is_input =
            |line: &String| !Tokens::of(line).kinds.iter().any(|kind| matches!(kind, Kind::Fn | Kind::BadCharacter));
        try_out(&self.text(&self.first, &change)).trace.pop().filter(is_input)
    }
}
