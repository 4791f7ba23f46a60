//! The e-graph of a block's values, and the rules that equate them.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::time::Duration;

use egg::{ConditionalApplier, EGraph, Id, Pattern, Rewrite, Runner, SimpleScheduler, Subst, Var, define_language};
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;

use super::place::Place;

/// The budget of one saturation. It counts no time, so that results repeat.
const MOST_NODES: usize = 4000;
const MOST_ITERATIONS: usize = 32;

define_language! {
    enum Term {
        // A value and a field name.
        "get" = Get([Id; 2]),
        // A value, a field name and what is written there. A record is built from these too.
        "with" = With([Id; 3]),
        // Something opaque, with one more operand.
        "given" = Given([Id; 2]),
        Leaf(usize),
    }
}

/// Each has a name, a pattern and what that equals. `?g` stands for another field than `?f`.
const RULES: [[&str; 3]; 4] = [
    ["read-written", "(get (with ?r ?f ?v) ?f)", "?v"],
    ["read-other", "(get (with ?r ?f ?v) ?g)", "(get ?r ?g)"],
    ["overwrite", "(with (with ?r ?f ?v) ?f ?w)", "(with ?r ?f ?w)"],
    ["overwrite-past", "(with (with (with ?r ?f ?v) ?g ?u) ?f ?w)", "(with (with ?r ?g ?u) ?f ?w)"],
];

static REWRITES: LazyLock<[Rewrite<Term, ()>; 4]> = LazyLock::new(|| RULES.map(compile));

fn compile([name, from, to]: [&str; 3]) -> Rewrite<Term, ()> {
    let [from, applier] = [from, to].map(|side| side.parse::<Pattern<Term>>().expect("a rule parses"));
    let [f, g] = ["?f", "?g"].map(|name| name.parse::<Var>().expect("a variable parses"));
    let condition = move |_: &mut EGraph<Term, ()>, _, found: &Subst| found.get(g) != Some(&found[f]);
    Rewrite::new(name, from, ConditionalApplier { condition, applier }).expect("a rule binds its variables")
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Leaf<'p> {
    Entry(&'p str),
    Field(&'p str),
    /// What some text makes. Equal literals stay apart, or unrelated variables would stand in for each other.
    Made(Span),
}

#[derive(Default)]
pub(super) struct ValueGraph<'p> {
    graph: EGraph<Term, ()>,
    leaves: Vec<Leaf<'p>>,
    leaf_classes: FxHashMap<Leaf<'p>, Id>,
    has_write: bool,
    saturated_size: usize,
}

impl<'p> ValueGraph<'p> {
    fn leaf(&mut self, leaf: Leaf<'p>) -> Id {
        *self.leaf_classes.entry(leaf).or_insert_with(|| {
            self.leaves.push(leaf);
            self.graph.add(Term::Leaf(self.leaves.len() - 1))
        })
    }

    /// What a variable holds when the block starts.
    pub fn entry(&mut self, variable: &'p str) -> Id {
        self.leaf(Leaf::Entry(variable))
    }

    pub fn made(&mut self, origin: Span, operands: &[Id]) -> Id {
        let start = self.leaf(Leaf::Made(origin));
        operands.iter().fold(start, |so_far, &operand| self.given(so_far, operand))
    }

    pub fn given(&mut self, opaque: Id, operand: Id) -> Id {
        self.graph.add(Term::Given([opaque, operand]))
    }

    pub fn get(&mut self, value: Id, field: &'p str) -> Id {
        let field = self.leaf(Leaf::Field(field));
        self.graph.add(Term::Get([value, field]))
    }

    pub fn with(&mut self, value: Id, field: &'p str, written: Id) -> Id {
        let field = self.leaf(Leaf::Field(field));
        self.has_write = true;
        self.graph.add(Term::With([value, field, written]))
    }

    pub fn class(&self, value: Id) -> Id {
        self.graph.find(value)
    }

    pub fn are_equal(&mut self, one: Id, other: Id) -> bool {
        if self.class(one) != self.class(other) {
            self.saturate();
        }
        self.class(one) == self.class(other)
    }

    pub fn saturate(&mut self) {
        if self.has_write && self.graph.total_size() != self.saturated_size {
            let runner = Runner::default()
                .with_scheduler(SimpleScheduler)
                .with_node_limit(MOST_NODES)
                .with_iter_limit(MOST_ITERATIONS)
                .with_time_limit(Duration::MAX);
            self.graph = runner.with_egraph(std::mem::take(&mut self.graph)).run(&*REWRITES).egraph;
            self.saturated_size = self.graph.total_size();
        }
    }

    /// Whether `value` is only known as a field of something, which might not have it.
    pub fn may_be_missing(&self, value: Id) -> bool {
        self.graph[value].iter().all(|term| matches!(term, Term::Get(_)))
    }

    /// The shortest place that holds `value`, given what each variable holds.
    pub fn place_of(&self, value: Id, variables: &[(&'p str, Id)]) -> Option<Place<'p>> {
        let mut pending = VecDeque::from([(self.class(value), Vec::new())]);
        let mut seen = FxHashSet::default();
        while let Some((class, fields)) = pending.pop_front() {
            if let Some(&(root, _)) = variables.iter().find(|&&(_, held)| self.class(held) == class) {
                return Some(Place { root, fields });
            }
            for term in self.graph[class].iter() {
                if let Term::Get([whole, field]) = *term
                    && let [Term::Leaf(leaf)] = self.graph[field].nodes[..]
                    && let Leaf::Field(field) = self.leaves[leaf]
                    && seen.insert(self.class(whole))
                {
                    pending.push_back((self.class(whole), [&[field], &fields[..]].concat()));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use egg::{ENodeOrVar, PatternAst};
    use sysm_calculus::Program;

    use super::*;

    /// A program that computes a pattern into `result`.
    fn program(pattern: &str) -> Program {
        let mut text = "supply r, u, v, w; demand result\n".to_owned();
        let mut names: Vec<String> = Vec::new();
        for node in pattern.parse::<PatternAst<Term>>().unwrap().as_ref() {
            let (own, name) = (format!("t{}", names.len()), |id: &Id| &names[usize::from(*id)]);
            match node {
                ENodeOrVar::Var(variable) => {
                    names.push(variable.to_string()[1..].into());
                    continue;
                }
                ENodeOrVar::ENode(Term::Get([r, f])) => text += &format!("{own} = {}.{}\n", name(r), name(f)),
                ENodeOrVar::ENode(Term::With([r, f, v])) => {
                    text += &format!("{own} = {}; {own}.{} = {}\n", name(r), name(f), name(v));
                }
                other => panic!("no rule has {other:?}"),
            }
            names.push(own);
        }
        Program::parse(format!("{text}result = {}", names.last().unwrap())).unwrap()
    }

    #[test]
    fn z3_proves_each_rule() {
        for [name, from, to] in RULES {
            assert_eq!(crate::same_effect(&program(from), &program(to)), Ok(()), "{name}");
        }
    }

    #[test]
    fn z3_refuses_a_rule_without_its_condition() {
        assert!(crate::same_effect(&program("(get (with ?r ?f ?v) ?f)"), &program("(get ?r ?f)")).is_err());
    }
}
