//! All paths as one formula over integers.
//!
//! A loop is cut open at its head, where each variable that it assigns has any value. *Guesses* limit those values,
//! such as that a counter hasn't fallen since the loop was entered. z3 refutes guesses until no round can break one of
//! those that are left, so they hold in every round (the Houdini method).

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::flow::{Bounds, Comparison, Fact, Scalar, Term};
use z3::ast::{Ast, Bool, Int};
use z3::{FuncDecl, SatResult, Solver, Sort, Tactic};

use super::graph::{Action, Paths};
use crate::solver::parameters;

/// How many times z3 may refute guesses.
const MOST_REFUTATIONS: usize = 200;
/// In a loop with more counters than this, none is guessed to keep step with another.
const MOST_COUNTERS: usize = 6;
/// How many of a loop's conditions are guessed to stay true.
const MOST_CONDITIONS: usize = 16;

/// The paths to one point.
#[derive(Clone)]
struct State {
    /// One of them is taken.
    is_reached: Bool,
    /// The value of each tested variable.
    values: Rc<Vec<Int>>,
}

struct Guess {
    is_assumed: Bool,
    /// Some round ends with it false.
    is_broken: Bool,
}

/// What a loop does. A variable is its position among the tested ones.
#[derive(Default)]
struct Loop<'p> {
    assigned: BTreeSet<usize>,
    /// Those that get a value from their own.
    counters: BTreeSet<usize>,
    /// Its conditions on those, each with a truth that lets a path stay in it.
    conditions: Vec<(&'p Term, bool)>,
}

pub(super) struct Question<'p> {
    paths: &'p Paths<'p>,
    solver: Solver,
    scalars: Vec<Scalar>,
    names: u32,
    /// For each node, the ways into it that are still to be followed, or that go round its loop.
    arrivals: FxHashMap<usize, Vec<State>>,
    returns: FxHashMap<usize, Vec<State>>,
    /// The nodes at which a loop is entered.
    heads: FxHashSet<usize>,
    guesses: Vec<Guess>,
    uses: Vec<(usize, Bool)>,
}

impl<'p> Question<'p> {
    /// Conditions on other variables than `scalars` count as unknown.
    pub fn new(paths: &'p Paths<'p>, scalars: Vec<Scalar>) -> Self {
        let solver = Tactic::new("simplify").and_then(&Tactic::new("smt")).solver();
        solver.set_params(&parameters(paths.effort));
        let (arrivals, returns, heads, guesses, uses) = Default::default();
        let mut question = Question { paths, solver, scalars, names: 0, arrivals, returns, heads, guesses, uses };
        let values = question.scalars.clone().into_iter().map(|scalar| question.any_value_of(scalar)).collect();
        question.arrivals.insert(0, vec![State { is_reached: Bool::from_bool(true), values: Rc::new(values) }]);
        question.follow_all(&Vec::from_iter(paths.nodes_that_matter()));
        question
    }

    /// `None` if the budget runs out.
    pub fn reaches_any_use(mut self) -> Option<bool> {
        self.settle_guesses()?;
        Some(!self.some_that_hold(&Vec::from_iter(self.uses.iter().map(|(_, goal)| goal)), &[])?.is_empty())
    }

    /// Those that are found before the budget runs out.
    pub fn reached_uses(mut self) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        if self.settle_guesses().is_some() {
            while let Some(found) = self.some_that_hold(&Vec::from_iter(self.uses.iter().map(|(_, goal)| goal)), &[])
                && !found.is_empty()
            {
                reached.extend(found.into_iter().map(|position| self.uses[position].0));
                self.uses.retain(|(number, _)| !reached.contains(number));
            }
        }
        reached
    }

    fn settle_guesses(&mut self) -> Option<()> {
        for _ in 0..MOST_REFUTATIONS {
            let (assumed, broken): (Vec<_>, Vec<_>) =
                self.guesses.iter().map(|guess| (&guess.is_assumed, &guess.is_broken)).unzip();
            let refuted = self.some_that_hold(&broken, &assumed)?;
            if refuted.is_empty() {
                assumed.into_iter().for_each(|guess| self.solver.assert(guess));
                return Some(());
            }
            refuted.into_iter().rev().for_each(|position| drop(self.guesses.remove(position)));
        }
        None
    }

    /// The positions of some `goals` that can hold together, and none only if no goal can. `None` if z3 can't tell.
    fn some_that_hold(&self, goals: &[&Bool], assumed: &[&Bool]) -> Option<Vec<usize>> {
        if goals.is_empty() {
            return Some(Vec::new());
        }
        self.solver.push();
        assumed.iter().for_each(|&guess| self.solver.assert(guess));
        self.solver.assert(Bool::or(goals));
        let answer = match self.solver.check() {
            SatResult::Unsat => Some(Vec::new()),
            SatResult::Unknown => None,
            SatResult::Sat => self.solver.get_model().and_then(|model| {
                let holds =
                    |&position: &usize| model.eval(goals[position], true).and_then(|it| it.as_bool()) == Some(true);
                Some(Vec::from_iter((0..goals.len()).filter(holds))).filter(|found| !found.is_empty())
            }),
        };
        self.solver.pop(1);
        answer
    }

    fn follow_all(&mut self, nodes: &[usize]) {
        for component in self.paths.components(nodes, &self.heads) {
            match component[..] {
                [node] if self.heads.contains(&node) || !self.paths.nodes[node].successors.contains(&node) => {
                    self.follow(node)
                }
                _ => self.follow_loop(&component),
            }
        }
    }

    fn follow(&mut self, index: usize) {
        let (node, arrivals) = (&self.paths.nodes[index], self.arrivals.remove(&index).unwrap_or_default());
        let mut state = self.join(arrivals);
        for &action in &node.actions {
            match action {
                Action::Know(Fact::Holds(condition, truth))
                    if condition.scalars().into_iter().all(|it| self.position(it).is_some()) =>
                {
                    let holds = self.truth(condition, &state);
                    state.is_reached = self.named(&state.is_reached & if *truth { holds } else { holds.not() });
                }
                Action::Know(Fact::Becomes(scalar, term)) if let Some(position) = self.position(*scalar) => {
                    let value = self.any_value_of(*scalar);
                    if *term != Term::Unknown {
                        let is_equal = value.eq(self.value(term, &state));
                        state.is_reached = self.named(&state.is_reached & is_equal);
                    }
                    Rc::make_mut(&mut state.values)[position] = value;
                }
                Action::Use(number) => self.uses.push((number, state.is_reached.clone())),
                _ => {}
            }
        }
        for &next in node.successors.iter().filter(|&&next| self.paths.matters[next]) {
            let ways = if self.heads.contains(&next) { &mut self.returns } else { &mut self.arrivals };
            ways.entry(next).or_default().push(state.clone());
        }
    }

    /// A loop with several ways in has one head for all, from which a path may go on at any of them.
    fn follow_loop(&mut self, nodes: &[usize]) {
        let heads = Vec::from_iter(nodes.iter().copied().filter(|node| self.arrivals.contains_key(node)));
        let entries = heads.iter().flat_map(|head| self.arrivals.remove(head)).flatten().collect();
        let (entry, own) = (self.join(entries), self.survey(nodes));
        let mut round = entry.clone();
        for &position in &own.assigned {
            Rc::make_mut(&mut round.values)[position] = self.any_value_of(self.scalars[position]);
        }
        let mut assumptions = Vec::new();
        for guess in self.guesses_at(&own, &entry, &round) {
            let is_assumed = Bool::new_const(self.name());
            round.is_reached = self.named(&round.is_reached & is_assumed.implies(guess));
            assumptions.push(is_assumed);
        }
        self.arrivals.extend(heads.iter().map(|&head| (head, vec![round.clone()])));
        self.heads.extend(&heads);
        self.follow_all(nodes);
        let ends = heads.iter().flat_map(|head| self.returns.remove(head)).flatten().collect();
        let end = self.join(ends);
        for (is_assumed, guess) in assumptions.into_iter().zip(self.guesses_at(&own, &entry, &end)) {
            self.guesses.push(Guess { is_assumed, is_broken: &end.is_reached & guess.not() });
        }
    }

    fn survey(&self, nodes: &[usize]) -> Loop<'p> {
        let (facts, mut own) = (nodes.iter().flat_map(|&node| self.paths.nodes[node].facts()), Loop::default());
        for fact in facts.clone() {
            if let Fact::Becomes(scalar, term) = fact {
                own.assigned.extend(self.position(*scalar));
                own.counters.extend(self.position(*scalar).filter(|_| term.scalars().contains(scalar)));
            }
        }
        let is_counter = |scalar| self.position(scalar).is_some_and(|position| own.counters.contains(&position));
        let conditions = facts.filter_map(|fact| match fact {
            Fact::Holds(condition, truth) if condition.scalars().into_iter().any(is_counter) => {
                Some((condition, *truth))
            }
            _ => None,
        });
        Loop { conditions: conditions.take(MOST_CONDITIONS).collect(), ..own }
    }

    /// What may be true of `state` at the head of a loop. Each can be true where `state` is the `entry`.
    fn guesses_at(&mut self, own: &Loop<'_>, entry: &State, state: &State) -> Vec<Bool> {
        let change = |position: usize| &state.values[position] - &entry.values[position];
        let mut guesses = Vec::from_iter(own.assigned.iter().flat_map(|&one| [change(one).ge(0), change(one).le(0)]));
        for &one in own.counters.iter().filter(|_| own.counters.len() <= MOST_COUNTERS) {
            for &other in own.counters.range(..one) {
                guesses.extend([change(one).eq(change(other)), change(one).eq(change(other).unary_minus())]);
            }
            // Another may start again when this one moves on.
            let others = own.assigned.iter().filter(|&&other| other != one).take(MOST_COUNTERS);
            guesses.extend(others.map(|&other| change(one).eq(0).implies(change(other).ge(0))));
        }
        for &(condition, truth) in &own.conditions {
            let [before, now] = [entry, state].map(|state| self.truth(condition, state).eq(Bool::from_bool(truth)));
            guesses.push(before.implies(now));
        }
        guesses
    }

    fn join(&mut self, mut states: Vec<State>) -> State {
        states.dedup_by(|one, other| one.is_reached == other.is_reached && Rc::ptr_eq(&one.values, &other.values));
        let mut values = match &states[..] {
            [only] => return only.clone(),
            [first, ..] => first.values.clone(),
            [] => unreachable!("a path leads to each node that matters, and round each loop"),
        };
        let mut ways = Vec::from_iter(states.iter().map(|state| vec![state.is_reached.clone()]));
        let others = Vec::from_iter(states.iter().filter(|state| !Rc::ptr_eq(&state.values, &values)));
        for position in 0..values.len() {
            if others.iter().any(|other| other.values[position] != values[position]) {
                let value = Int::new_const(self.name());
                ways.iter_mut().zip(&states).for_each(|(way, state)| way.push(value.eq(&state.values[position])));
                Rc::make_mut(&mut values)[position] = value;
            }
        }
        State { is_reached: self.named(Bool::or(&Vec::from_iter(ways.iter().map(|way| Bool::and(way))))), values }
    }

    fn name(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    /// A name for `formula`, which keeps z3 from flattening it into each that is made of it.
    fn named(&mut self, formula: Bool) -> Bool {
        let name = Bool::new_const(self.name());
        self.solver.assert(name.eq(formula));
        name
    }

    fn position(&self, scalar: Scalar) -> Option<usize> {
        self.scalars.binary_search_by_key(&scalar.index, |known| known.index).ok()
    }

    fn any_value_of(&mut self, scalar: Scalar) -> Int {
        let value = Int::new_const(self.name());
        scalar.bounds.into_iter().for_each(|bounds| self.solver.assert(is_within(&value, bounds)));
        value
    }

    fn truth(&mut self, term: &Term, state: &State) -> Bool {
        let Term::Compare(comparison, term) = term else { return self.value(term, state).eq(0).not() };
        let value = self.value(term, state);
        match comparison {
            Comparison::Equal => value.eq(0),
            Comparison::Unequal => value.eq(0).not(),
            Comparison::Less => value.lt(0),
            Comparison::AtMost => value.le(0),
            Comparison::Greater => value.gt(0),
            Comparison::AtLeast => value.ge(0),
        }
    }

    fn value(&mut self, term: &Term, state: &State) -> Int {
        match term {
            Term::Scalar(scalar) if let Some(position) = self.position(*scalar) => state.values[position].clone(),
            Term::Scalar(_) | Term::Unknown => Int::new_const(self.name()),
            Term::Constant(constant) => Int::from_i64(*constant),
            Term::Sum(multiples) => multiples
                .iter()
                .fold(Int::from_i64(0), |sum, (factor, term)| sum + self.value(term, state) * Int::from_i64(*factor)),
            Term::Compare(..) => self.truth(term, state).ite(&Int::from_i64(1), &Int::from_i64(0)),
            Term::If(terms) => {
                self.truth(&terms[0], state).ite(&self.value(&terms[1], state), &self.value(&terms[2], state))
            }
            Term::Wrapped(bounds, term) => {
                let value = self.value(term, state);
                is_within(&value, *bounds).ite(&value, &apply(&format!("{bounds:?}"), std::slice::from_ref(&value)))
            }
            Term::Opaque(name, terms) => apply(name, &Vec::from_iter(terms.iter().map(|term| self.value(term, state)))),
        }
    }
}

fn is_within(value: &Int, Bounds { least, greatest }: Bounds) -> Bool {
    value.ge(Int::from_i64(least)) & value.le(Int::from_u64(greatest))
}

fn apply(name: &str, operands: &[Int]) -> Int {
    let function = FuncDecl::new(name, &vec![&Sort::int(); operands.len()], &Sort::int());
    let result = function.apply(&Vec::from_iter(operands.iter().map(|operand| operand as &dyn Ast)));
    result.as_int().expect("the function gives an integer")
}
