//! The text of a unit, and what each part of it stands for.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_calculus::builtin::{Access, Builtin, Service};
use sysm_k3_syntax::tree::At;

use super::footprints::{Footprint, Footprints};
use super::tree::*;
use crate::site::SiteId;

/// A program in System M. Its only bids are for the globals that a function just reads, since inference might move from
/// one, and each call would then copy all of it.
#[derive(Debug, Default)]
pub struct Text {
    pub text: String,
    /// For each line, where in K3 it comes from. The driver's lines come last, and have none.
    pub lines: Vec<Option<At>>,
    /// In the order of their ends.
    pub uses: Vec<Use>,
}

/// A place in the text that takes a value. A site with none is only referred to.
#[derive(Clone, Debug)]
pub struct Use {
    /// `None` if the library takes it, or it is a result.
    pub site: Option<SiteId>,
    pub span: Span,
    pub holder: Holder,
    pub is_scalar: bool,
}

/// What has the value of a [`Use`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holder {
    Local,
    /// With its name.
    Global(String),
    /// The variable of a loop over a collection.
    Loop,
    /// System M has no bid for an element, and copies it unless it is overwritten at once.
    Element,
    /// Likewise it copies a key, if that is new.
    Key,
}

/// Deeper blocks aren't indented further, which keeps the text linear in size.
const DEEPEST_INDENT: usize = 12;

struct Printer<'a> {
    unit: &'a Unit,
    footprints: &'a Footprints,
    canonical: bool,
    function: &'a Function,
    depth: usize,
    /// The site that gave each variable its value, if a copy of the variable is a copy for that site.
    carried: FxHashMap<Var, SiteId>,
    loop_variables: FxHashSet<Var>,
    out: Text,
}

pub(super) fn print(unit: &Unit, footprints: &Footprints, driver: &str, canonical: bool) -> Text {
    let out = Text { lines: vec![None], ..Text::default() };
    let (function, (carried, loop_variables)) = (&unit.functions[0], Default::default());
    let mut printer = Printer { unit, footprints, canonical, function, depth: 0, carried, loop_variables, out };
    for (id, function) in unit.functions.iter().enumerate().filter(|(_, it)| it.globals != Globals::Closure) {
        printer.function = function;
        printer.line(function.at);
        printer.put(&format!("fn {}", function.name));
        printer.function(function, footprints.of_call(&Callee::Function(id)));
        printer.line(None);
    }
    let is_pinned = |global: &Var| unit.variables[*global].role == Role::Pinned;
    let shares = |id| footprints.of_call(&Callee::Function(id)).used.iter().any(is_pinned);
    let sharers = Vec::from_iter((0..unit.functions.len()).map(|id| shares(id).to_string()));
    let _ =
        writeln!(printer.out.text, "\nfn uses_pinned(trigger) {{\n    return [{}][trigger]\n}}\n", sharers.join(", "));
    printer.put(driver);
    printer.out
}

/// K3's names may have primes.
fn identifier(name: &str) -> String {
    name.replace('\'', "\u{2b9}")
}

impl<'a> Printer<'a> {
    fn put(&mut self, text: &str) {
        self.out.text.push_str(text);
    }

    fn line(&mut self, at: Option<At>) {
        self.put("\n");
        self.put(&"    ".repeat(self.depth.min(DEEPEST_INDENT)));
        self.out.lines.push(at);
    }

    /// Starts a line for an operation that may fault, unless this one already stands for the same place.
    fn blame(&mut self, at: At) {
        if self.out.lines.last().copied().flatten().is_none_or(|last| last.span.start != at.span.start) {
            self.line(Some(at));
            self.put("    ");
        }
    }

    fn name(&self, variable: Var) -> String {
        identifier(&self.unit.name(variable))
    }

    fn variable(&self, variable: Var) -> String {
        let peer = || self.name(self.function.parameters[0]);
        match (self.function.globals, self.unit.variables[variable].role) {
            (Globals::Fields, Role::Global) => format!("{}.{}", peer(), self.name(variable)),
            (Globals::Fields, Role::Pinned) => format!("{}.pinned.{}", peer(), self.name(variable)),
            _ => self.name(variable),
        }
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            self.put(if index == 0 { "" } else { ", " });
            each(self, item);
        }
    }

    fn function(&mut self, function: &'a Function, footprint: &Footprint) {
        let none = Footprint::default();
        let passed = if let Globals::Passed | Globals::Closure = function.globals { footprint } else { &none };
        let outer = std::mem::replace(&mut self.function, function);
        self.put("(");
        self.list(function.parameters.iter().chain(&passed.used), |this, variable| {
            let is_lent = passed.used.contains(variable) && !passed.changed.contains(variable);
            this.put(if is_lent { "ref " } else { "" });
            this.put(&this.name(*variable));
        });
        self.put(") {");
        self.depth += 1;
        function.body.iter().for_each(|statement| self.statement(statement));
        self.line(function.at);
        let result = self.name(function.result);
        if passed.changed.is_empty() {
            self.put(&format!("return {result}"));
        } else {
            let fields = passed.changed.iter().map(|&global| format!(", {0} = {0}", self.name(global)));
            self.put(&format!("return {{value = {result}{}}}", String::from_iter(fields)));
        }
        self.depth -= 1;
        self.line(function.at);
        self.put("}");
        self.function = outer;
    }

    fn block(&mut self, block: &'a [Statement], at: At) {
        self.put(" {");
        self.depth += 1;
        block.iter().for_each(|statement| self.statement(statement));
        self.depth -= 1;
        self.line(Some(at));
        self.put("}");
    }

    fn statement(&mut self, statement: &'a Statement) {
        let at = statement.at;
        self.line(Some(at));
        match &statement.kind {
            StatementKind::Let(variable, value) => {
                if let Term::Place(place) = value
                    && let Some(site) = self.site_of(place)
                {
                    self.carried.insert(*variable, site);
                }
                self.put(&format!("{} = ", self.name(*variable)));
                self.term(value, Access::Take);
            }
            StatementKind::Assign(place, value) => {
                self.place(place);
                if let Some(Step::Index(Term::Place(key))) = place.steps.last() {
                    self.note(key, Span::at(self.out.text.len() as u32), Holder::Key);
                }
                self.put(" = ");
                self.term(value, Access::Take);
            }
            StatementKind::Call(result, callee, arguments) => self.call(*result, callee, arguments, at),
            StatementKind::If(..) => self.conditional(statement),
            StatementKind::For(element, list, body) => {
                self.loop_variables.insert(*element);
                self.put(&format!("for {} in ", self.name(*element)));
                self.term(list, Access::Take);
                self.block(body, at);
            }
            StatementKind::Loop(body) => {
                self.put("while true");
                self.block(body, at);
            }
            StatementKind::Break => self.put("break"),
            StatementKind::Borrow(..) => unreachable!("borrows have become assignments"),
        }
    }

    /// A chain of `else if` is flat, since System M limits nesting.
    fn conditional(&mut self, mut statement: &'a Statement) {
        while let StatementKind::If(condition, then, otherwise) = &statement.kind {
            self.put("if ");
            self.term(condition, Access::Read);
            self.block(then, statement.at);
            match &otherwise[..] {
                [] => return,
                [next @ Statement { kind: StatementKind::If(..), .. }] => {
                    self.put(" else ");
                    statement = next;
                }
                _ => {
                    self.put(" else");
                    return self.block(otherwise, statement.at);
                }
            }
        }
    }

    /// Globals come last, so that they can be moved though an argument is read from one.
    fn call(&mut self, result: Var, callee: &Callee, arguments: &'a [Term], at: At) {
        let (result, Footprint { used, changed }) = (self.name(result), self.footprints.of_call(callee));
        let all = if changed.is_empty() { result.clone() } else { format!("{result}_all") };
        self.put(&format!("{all} = "));
        match callee {
            Callee::Function(function) => self.put(&self.unit.functions[*function].name),
            Callee::Held(closure) => self.place(closure),
        }
        self.put("(");
        self.list(arguments, |this, argument| this.term(argument, Access::Take));
        for &global in used {
            self.put(if changed.contains(&global) { ", " } else { ", ref " });
            self.take(&global.into());
        }
        self.put(")");
        for &global in changed {
            self.line(Some(at));
            self.put(&format!("{} = {all}.{}", self.variable(global), self.name(global)));
        }
        if !changed.is_empty() {
            self.line(Some(at));
            self.put(&format!("{result} = {all}.value"));
        }
    }

    fn take(&mut self, place: &Place) {
        let (start, variable) = (self.out.text.len() as u32, &self.unit.variables[place.root]);
        self.place(place);
        let holder = match variable.role {
            _ if place.is_element() => Holder::Element,
            Role::Global | Role::Pinned => Holder::Global(variable.name.clone()),
            _ if self.loop_variables.contains(&place.root) => Holder::Loop,
            _ => Holder::Local,
        };
        self.note(place, Span::new(start, self.out.text.len() as u32), holder);
    }

    fn site_of(&self, place: &Place) -> Option<SiteId> {
        let is_temporary = self.unit.variables[place.root].role == Role::Temporary;
        place.site.or(self.carried.get(&place.root).copied().filter(|_| is_temporary))
    }

    fn note(&mut self, place: &Place, span: Span, holder: Holder) {
        let is_scalar = place.is_scalar || self.unit.variables[place.root].is_scalar;
        self.out.uses.push(Use { site: self.site_of(place), span, holder, is_scalar });
    }

    fn place(&mut self, place: &Place) {
        self.put(&self.variable(place.root));
        for step in &place.steps {
            match step {
                Step::Field(name) => self.put(&format!(".{}", identifier(name))),
                Step::Index(index) => {
                    self.put("[");
                    self.term(index, Access::Read);
                    self.put("]");
                }
            }
        }
    }

    fn term(&mut self, term: &Term, access: Access) {
        match term {
            Term::Literal(text) => self.put(text),
            Term::Place(place) if access == Access::Read => self.place(place),
            Term::Place(place) if self.canonical && place.site.is_some() => {
                self.put("duplicate(");
                self.take(place);
                self.put(")");
            }
            Term::Place(place) => self.take(place),
            Term::Operator(operator, operands, at) => self.operation(operator, operands, *at),
            Term::Builtin(name, operands, at) => {
                self.blame(*at);
                let builtin = Builtin::named(name).or(Service::named(name).map(Builtin::Service));
                let accesses = builtin.map_or(&[][..], Builtin::parameters);
                self.put(&format!("{name}("));
                self.list(operands.iter().enumerate(), |this, (index, operand)| {
                    this.term(operand, accesses.get(index).copied().unwrap_or(Access::Take));
                });
                self.put(")");
            }
            Term::Record(fields) => {
                self.put("{");
                self.list(fields, |this, (name, value)| {
                    this.put(&format!("{} = ", identifier(name)));
                    this.term(value, Access::Take);
                });
                self.put("}");
            }
            Term::List(elements) => {
                self.put("[");
                self.list(elements, |this, element| this.term(element, Access::Take));
                self.put("]");
            }
            Term::Closure(function, captures) => {
                self.put("fn[");
                self.list(captures, |this, &root| {
                    this.take(&Place { site: this.carried.get(&root).copied(), ..root.into() });
                });
                self.put("]");
                self.function(&self.unit.functions[*function], self.footprints.of_closures());
            }
        }
    }

    /// System M blames an operation on the line where its first operand starts.
    fn operation(&mut self, operator: &str, operands: &[Term], at: At) {
        if "+-*/%".contains(operator) {
            self.blame(at);
        }
        for (index, operand) in operands.iter().enumerate() {
            match (index, operands.len()) {
                (_, 1) => self.put(operator),
                (0, _) => {}
                _ => self.put(&format!(" {operator} ")),
            }
            let is_nested = matches!(operand, Term::Operator(inner, all, _) if index > 0 || *inner != operator || all.len() != 2 || operands.len() != 2);
            self.put(if is_nested { "(" } else { "" });
            self.term(operand, Access::Read);
            self.put(if is_nested { ")" } else { "" });
        }
    }
}
