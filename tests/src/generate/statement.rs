//! Statements. Each maker gives whole lines, or `None` where its statement can't stand.

use super::Generator;
use super::body::{Place, RECURSION_BUDGET, SELF_NAME, Type, root};

type Maker = fn(&mut Generator) -> Option<String>;

const STRAIGHT: &[(usize, Maker)] = &[
    (50, Generator::assignment),
    (55, Generator::statement_form),
    (22, Generator::observation),
    (12, |generator| Some(generator.call(None, 1)? + "\n")),
    (7, Generator::null_and_refill),
    (3, Generator::new_dependent),
    (1, Generator::failure),
];

const CONTROL: &[(usize, Maker)] = &[
    (6, Generator::branches),
    (4, Generator::for_loop),
    (2, Generator::counted_loop),
    (2, Generator::endless_loop),
    (12, Generator::early_exit),
    (12, Generator::recursion),
];

const ALIASES: &[(usize, Maker)] = &[(5, Generator::view), (1, Generator::cursor)];

impl Generator {
    pub(super) fn statements(&mut self, at_most: usize) -> String {
        let (mut text, mut count) = (String::new(), 0);
        while count < at_most && self.statements_left > 0 {
            let is_control = !self.options.straight_line && self.random.percent(42);
            let is_alias = self.options.aliases && self.random.percent(15);
            let make = self.random.weighted(if is_alias {
                ALIASES
            } else if is_control {
                CONTROL
            } else {
                STRAIGHT
            });
            self.statements_left -= 1;
            match make(self) {
                Some(statement) => (text, count) = (text + &statement, count + 1),
                None => self.statements_left += 1,
            }
        }
        text
    }

    /// Runs `make` for a part of the body that may be skipped, so that what it assigns isn't relied on later.
    pub(super) fn scoped(&mut self, jumps: &'static [&'static str], make: impl FnOnce(&mut Self) -> String) -> String {
        let (known, outer_jumps) = (self.body.places.len(), std::mem::replace(&mut self.body.jumps, jumps));
        let text = make(self);
        self.body.places.truncate(known);
        self.body.jumps = outer_jumps;
        text
    }

    pub(super) fn few_statements(&mut self) -> String {
        let count = 1 + self.random.below(4);
        self.statements(count)
    }

    pub(super) fn variable(&mut self, of: Type) -> Option<Place> {
        let shadowing = self.body.shadowed.filter(|_| of == Type::List);
        let names = of.variables().iter().copied().chain(shadowing).filter(|name| self.body.avoids_holes(name));
        self.random.any(names).map(|name| Place::variable(name, of))
    }

    fn target(&mut self) -> Option<Place> {
        let of = self.any_type();
        if self.random.percent(40) { self.place(|place| place.writable) } else { self.variable(of) }
    }

    fn assign(&mut self, target: &Place) -> String {
        let value = if self.may_be_alias(target) { self.take_or_alias(target.of, 2) } else { self.take(target.of, 2) };
        let end = self.random.weighted(&[(30, ""), (2, ";"), (1, " // sysm: keep")]);
        format!("{} = {value}{end}\n", target.name)
    }

    fn assignment(&mut self) -> Option<String> {
        self.target().map(|target| self.define(target))
    }

    /// An assignment that later statements may rely on.
    pub(super) fn define(&mut self, target: Place) -> String {
        let text = self.assign(&target);
        self.body.define(target);
        text
    }

    fn observation(&mut self) -> Option<String> {
        let has_self_name = self.body.itself.is_some_and(|itself| itself.name == SELF_NAME);
        if has_self_name && self.body.closure_is_intact() && self.random.percent(30) {
            return Some(format!("{SELF_NAME}?\n"));
        }
        Some(format!("{}?\n", self.place(|_| true)?.name))
    }

    fn null_and_refill(&mut self) -> Option<String> {
        let hole = self.place(|place| place.writable)?;
        let null = format!("{} = null\n", hole.name);
        if self.random.percent(self.move_percent) {
            return Some(null);
        }
        let whole = self.place(|place| place.name == root(&hole.name)).filter(|_| self.random.percent(30));
        self.body.holes.push(hole.name.clone());
        // A jump would carry the hole to code that doesn't expect it.
        let between = self.scoped(&[], Self::few_statements);
        let refill = self.assign(&whole.unwrap_or(hole));
        self.body.holes.pop();
        Some(null + &between + &refill)
    }

    /// Gives a value of any kind a field that its type lacks.
    fn new_dependent(&mut self) -> Option<String> {
        let (owner, target) = (self.place(|place| place.writable)?.name, self.variable(Type::List)?);
        let (value, taken) = (self.take(Type::List, 0), self.site(&format!("{owner}.tag")));
        let text = format!("{owner}.tag = {value}\n{} = {taken}\n", target.name);
        self.body.define(target);
        Some(text)
    }

    fn failure(&mut self) -> Option<String> {
        let list = self.place(|place| place.of == Type::List && place.writable)?.name;
        Some(match self.random.below(10) {
            0 => format!("{list}.missing?\n"),
            1 => format!("{list}.missing.a = 1\n"),
            2 => format!("{list}({})\n", self.take(Type::Pair, 0)),
            3 => format!("{}()\n", self.place(|place| place.of == Type::Closure)?.name),
            4 => format!("e = at({list}, {})\n", self.random.pick(&[-1, 2, 999])),
            5 => format!("e = 1 {} (len({list}) - 1)\n", self.random.pick(&["/", "%"])),
            6 => format!("e = 9223372036854775806 + len({list})\n"),
            7 => format!("e = concat({}, {})\n", self.site(&list), self.take(Type::Text, 0)),
            8 => format!("e = {} && {list}\n", self.read(Type::Boolean, 0)),
            _ => format!("e = {list} {} 1\n", self.random.pick(&["==", "+", "<"])),
        })
    }

    fn branches(&mut self) -> Option<String> {
        let assigned_in_all = self.target().filter(|_| self.random.percent(40));
        let block = |this: &mut Self| {
            this.scoped(this.body.jumps, |this| {
                let statements = this.few_statements();
                let last = assigned_in_all.as_ref().map(|target| this.assign(target));
                format!("{{\n{statements}{}}}", last.unwrap_or_default())
            })
        };
        let arm_count = self.random.pick(&[1, 1, 1, 2]);
        let mut arms: Vec<_> =
            (0..arm_count).map(|_| format!("if {} {}", self.read(Type::Boolean, 2), block(self))).collect();
        if assigned_in_all.is_some() || self.random.percent(30) {
            arms.push(block(self));
        }
        if let Some(target) = assigned_in_all {
            self.body.define(target);
        }
        Some(arms.join(" else ") + "\n")
    }

    fn for_loop(&mut self) -> Option<String> {
        let (list, element) = self.random.weighted(&[(3, (Type::List, Type::Integer)), (1, (Type::Table, Type::Pair))]);
        let variable = self.variable(element)?;
        let source = match list == Type::List && self.random.percent(25) {
            true => format!("range({})", self.random.below(3)),
            false if self.may_be_alias(&variable) => self.take_or_alias(list, 1),
            false => self.take(list, 1),
        };
        let head = format!("for {} in {source}", variable.name);
        let block = self.scoped(&["break", "continue"], |this| {
            this.body.define(variable);
            this.few_statements()
        });
        Some(format!("{head} {{\n{block}}}\n"))
    }

    fn counter(&mut self) -> String {
        self.counters += 1;
        let name = format!("i{}", self.counters);
        self.body.define(Place::read_only(&name, Type::Integer));
        name
    }

    fn counted_loop(&mut self) -> Option<String> {
        let (i, rounds) = (self.counter(), self.random.below(4));
        let also = if self.random.percent(30) { format!(" && ({})", self.read(Type::Boolean, 2)) } else { "".into() };
        let block = self.scoped(&["break", "continue"], Self::few_statements);
        Some(format!("{i} = 0\nwhile {i} < {rounds}{also} {{\n{i} = {i} + 1\n{block}}}\n"))
    }

    /// `while true` with one way out, on which it assigns something that later code may use.
    fn endless_loop(&mut self) -> Option<String> {
        let target = self.target()?;
        let (i, rounds, always) = (self.counter(), self.random.below(3), self.random.pick(&["true", "(true)"]));
        let exit = format!("if {i} > {rounds} {{\n{}break\n}}", self.assign(&target));
        let block = self.scoped(&["continue"], Self::few_statements);
        self.body.define(target);
        Some(format!("{i} = 0\nwhile {always} {{\n{i} = {i} + 1\n{exit}\n{block}}}\n"))
    }

    fn early_exit(&mut self) -> Option<String> {
        let may_return = self.body.result.is_some() && self.body.closure_is_intact();
        let keyword = self.random.any(self.body.jumps.iter().copied().chain(may_return.then_some("return")))?;
        let condition = self.read(Type::Boolean, 2);
        let block = self.scoped(self.body.jumps, |this| {
            let count = this.random.below(2);
            let before = this.statements(count);
            let result = this.body.result.filter(|&result| keyword == "return" && result != Type::Unit);
            let value = result.map(|result| format!(" {}", this.take(result, 1))).unwrap_or_default();
            let unreachable = if this.random.percent(15) { this.statements(1) } else { "".into() };
            format!("{before}{keyword}{value};\n{unreachable}")
        });
        Some(format!("if {condition} {{\n{block}}}\n"))
    }

    fn recursion(&mut self) -> Option<String> {
        let itself = self.body.itself?;
        if !self.body.closure_is_intact() {
            return None;
        }
        let target = self.variable(itself.result)?.name;
        let through_copy = self.random.percent(25);
        let prelude = if through_copy { format!("twin = {}\n", itself.name) } else { "".into() };
        let call = self.recursive_call(if through_copy { "twin" } else { itself.name }, itself.parameter);
        Some(format!("if {RECURSION_BUDGET} > 0 {{\n{prelude}{target} = {call}\n{target}?\n}}\n"))
    }
}
