//! Programs whose moves and uses are guarded by related conditions on the inputs.
//!
//! The guards often exclude each other and often miss by one, so only values tell right from wrong.

use fastrand::Rng;

use crate::judge::Subject;

const INPUTS: [&str; 6] = ["n = 3", "m = 2", "on = true", "s = \"a\"", "xs = [1, 2, 3]", "r = {k = 1}"];

pub fn program(random: &mut Rng, moves: bool) -> Subject {
    let mut maker = Maker { random, bid: if moves { "move " } else { "" }, names: 0, counters: Vec::new() };
    let body: String = (0..maker.random.usize(1..3)).map(|_| maker.episode()).collect();
    Subject { text: format!("supply n, m, on, s, xs, r\nk = 0\n{body}"), typical: INPUTS.map(String::from).into() }
}

struct Maker<'r> {
    random: &'r mut Rng,
    bid: &'static str,
    names: usize,
    /// The counters of the enclosing loops.
    counters: Vec<String>,
}

impl Maker<'_> {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn number(&mut self) -> String {
        match self.random.choice(&self.counters).filter(|_| self.random.u8(..3) > 0) {
            Some(counter) if self.random.u8(..4) == 0 => format!("{counter} - {}", self.counters[0]),
            Some(counter) => counter.clone(),
            None => self
                .pick(&["n", "n", "m", "k", "r.k", "len(xs)", "len(s)", "n + m", "n % 3", "m / 2", "at(xs, 0)"])
                .into(),
        }
    }

    /// Two conditions, of which the second is likely to exclude the first.
    fn guards(&mut self) -> (String, String) {
        let (number, bound, slip) = (self.number(), self.random.i64(-1..5), self.random.i64(-1..2));
        let (one, other) = match self.random.u8(..8) {
            0 => ("on".into(), self.pick(&["!on", "!on", "on != true", "on"]).into()),
            1 => ("s == \"a\"".into(), self.pick(&["s == \"b\"", "len(s) > 1", "len(s) > 0", "s != \"a\""]).into()),
            2 | 3 => (format!("{number} == {bound}"), format!("{number} == {}", bound + slip)),
            4 => (format!("{number} < m"), format!("{number} >= m + {slip}")),
            _ => (format!("{number} > {bound}"), format!("{number} <= {}", bound + slip)),
        };
        if self.random.bool() { (one, other) } else { (other, one) }
    }

    fn noise(&mut self) -> String {
        let (guard, number) = (self.guards().0, self.number());
        match self.random.u8(..14) {
            0 => format!("k = {number}\n"),
            1 => format!("if {guard} {{ k = k + 1 }}\nk?\n"),
            2 => format!("if {guard} {{ {} }}\n", self.pick(&["n = n + 1", "m = 0", "on = !on", "r.k = 2"])),
            3 => format!("r.seen = [{number}]\nr?\n"),
            4 if !self.counters.is_empty() => format!("if {guard} {{ {} }}\n", self.pick(&["break", "continue"])),
            _ => String::new(),
        }
    }

    fn repeat(&mut self, block: impl FnOnce(&mut Self, &str) -> String) -> String {
        let i = self.name("i");
        let head = match self.random.u8(..5) {
            0 => format!("{i} = -1\nfor e in xs {{\n{i} = {i} + 1"),
            1 => format!("{i} = -1\nwhile {i} < n - 1 {{\n{i} = {i} + 1"),
            _ => format!("for {i} in range({}) {{", self.pick(&["n", "n", "n", "m", "3"])),
        };
        self.counters.push(i.clone());
        let block = block(self, &i) + &self.noise();
        self.counters.pop();
        format!("{head}\n{block}}}\n")
    }

    /// One value, with a move from it and a use of it.
    fn episode(&mut self) -> String {
        let (x, f, flag, bid) = (self.name("x"), self.name("f"), self.name("done"), self.bid);
        let (source, used) =
            (format!("{x}{}", self.pick(&["", ".a", ".a.c"])), format!("{x}{}", self.pick(&["", "", ".a", ".b"])));
        let value = "{a = {c = [k]}, b = 2}";
        let (take, observe) = (format!("y = {bid}{source}"), format!("{used}?"));
        let exclusive = |this: &mut Self| {
            let ((one, other), noise) = (this.guards(), this.noise());
            format!("if {one} {{ {take} }}\n{noise}if {other} {{ {observe} }}\n")
        };
        let ((one, other), slip) = (self.guards(), self.pick(&["0", "0", "1", "-1"]));
        let story = match self.random.u8(..11) {
            0..3 => exclusive(self),
            3 => {
                let rounds = self.repeat(|this, _| {
                    let (guard, set) = (this.guards().0, this.pick(&["true", "true", "true", "on"]));
                    format!("if !{flag} && {guard} {{ {take}; {flag} = {set} }}\n")
                });
                format!("{flag} = false\n{rounds}if !{flag} {{ {observe} }}\n")
            }
            4 => self.repeat(|this, i| {
                let round = this.pick(&["n - 1", "n - 1", "m", "2", "6"]);
                format!("if {i} <= {round} + {slip} {{ {observe} }}\nif {i} == {round} {{ {take} }}\n")
            }),
            5 => self.repeat(|this, _| format!("{}if {one} {{ {x} = {value} }}\n", exclusive(this))),
            6 => self.repeat(|this, _| this.repeat(|this, _| exclusive(this)) + &format!("{x} = {value}\n")),
            7 => self.repeat(|this, _| this.repeat(|this, _| exclusive(this))),
            8 => format!(
                "{f} = fn[c = {source}]() {{ return {bid}c }}\nif {one} {{ y = {f}() }}\nif {other} {{ y = {f}(); y? }}\n"
            ),
            9 => format!(
                "fn {f}(d, {x}) {{\nif d == 2 {{ {take} }}\nif d != 2 + {slip} {{ {observe} }}\n\
                 if d > 0 {{ {f}(d - 1, {value}) }}\n}}\n{f}({}, {x})\n",
                self.number()
            ),
            _ => format!("if {one} {{ {take} }}\n") + &self.repeat(|_, _| format!("if {other} {{ {observe} }}\n")),
        };
        format!("{x} = {value}\n{}{story}", self.noise())
    }
}
