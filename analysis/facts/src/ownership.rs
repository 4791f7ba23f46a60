//! Shared ownership. A copy of a share keeps its object alive to the end of its scope, and a move may not.
//!
//! An earlier release is harmless in two cases. Either another share stands in for as long as anything could tell,
//! or nothing could tell at all: no destructor has effects, nothing watches the object, and no plain pointer into it
//! is used later.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::program::SummarySource;
use crate::{
    Certificate, Cover, Effect, Expanded, Function, Inferred, Level, Need, Node, Object, Op, OwnershipFact, Parameter,
    Program, Share, Solution, Step, Storage, Symbol, Table,
};

/// The two ways in which the move of one share is harmless. Each is a list of operations, none of which may follow
/// the move before its source is refilled; or `None`, if that way doesn't apply.
#[derive(Clone, Debug)]
pub struct Witnesses {
    /// Those that may release what stands in for it.
    pub of_cover: Option<Vec<usize>>,
    /// Those that may use a plain pointer into what it owns.
    pub of_pointers: Option<Vec<usize>>,
}

/// Where one function lets plain pointers into shared objects get to. Each is known by the type that it points into.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Leaks {
    /// Those that outlast the call.
    kept: Vec<Symbol>,
    /// Those that it makes and passes to a parameter.
    passed: BTreeSet<(Parameter, Symbol)>,
    /// Its own parameters, each with one that it is passed on to.
    onward: BTreeSet<(Parameter, Parameter)>,
}

impl Leaks {
    pub fn of(program: &Program, function: &Function, solved: Option<(&Expanded, &Solution)>) -> Self {
        let is_pointee = |&object: &Object| function.storage(object) == Storage::Pointee;
        let mut kept = Vec::from_iter((0..function.objects.len() as u32).map(Object).filter(is_pointee));
        let (mut leaks, type_of) = (Leaks::default(), |object| function.variable(object).ty);
        // With no solution, its arguments count as kept by its callers.
        if let Some((expanded, solution)) = solved {
            if !kept.is_empty() {
                let held = solution.held_by((0..Object::of_slot(function.slots)[0].0).map(Object));
                kept.retain(|object| held.contains(object));
            }
            let relevant = solution
                .all_within(|object| matches!(function.node(object), Some(Node::Argument(..))) || is_pointee(&object));
            for (op, call) in function.calls() {
                let Some(callee) = program.summarised_by(call.callee) else { continue };
                let reaches = expanded.reaches(op).iter().enumerate();
                for (slot, reached) in reaches.filter_map(|(slot, reached)| Some((slot, solution.at((*reached)?)))) {
                    for object in relevant.common(reached).map(|location| solution.object(location)) {
                        match function.node(object) {
                            Some(Node::Argument(own, _)) => {
                                leaks.onward.insert(((function.symbol, own.into()), (callee, slot)))
                            }
                            _ => leaks.passed.insert(((callee, slot), type_of(object))),
                        };
                    }
                }
            }
        }
        Leaks { kept: kept.into_iter().map(type_of).collect(), ..leaks }
    }
}

/// The [`Leaks`] of a whole program.
#[derive(Debug)]
pub struct Ownership {
    kept: Table<Symbol>,
    /// For each parameter, the types that its argument may lead into.
    passed: Table<Parameter, BTreeSet<Symbol>>,
    onward: FxHashMap<Parameter, FxHashSet<Parameter>>,
}

impl Ownership {
    /// Takes the names of its two tables.
    pub fn new(program: &Program, [kept, passed]: [&'static str; 2]) -> Self {
        Ownership { kept: program.memo().table(kept), passed: program.memo().table(passed), onward: Default::default() }
    }

    pub fn add(&mut self, leaks: Leaks) {
        self.kept.extend(leaks.kept);
        let mut pending = Vec::from_iter(leaks.passed);
        for (own, next) in leaks.onward {
            self.onward.entry(own).or_default().insert(next);
            pending.extend(self.passed.get(&own).into_iter().flatten().map(|&ty| (next, ty)));
        }
        while let Some((parameter, ty)) = pending.pop() {
            if self.passed.get(&parameter).is_none_or(|types| !types.contains(&ty)) {
                self.passed.update(parameter, |types| types.insert(ty));
                pending.extend(self.onward.get(&parameter).into_iter().flatten().map(|&next| (next, ty)));
            }
        }
    }

    /// Whether the program can tell how many shares there are in something that a value of type `ty` owns.
    pub fn is_counted(program: &Program, ty: Symbol) -> bool {
        let counts = |fact: &OwnershipFact| match *fact {
            OwnershipFact::SeenBy(key) => program.summary_source(key) == SummarySource::Unknown,
            _ => *fact == OwnershipFact::Counted,
        };
        owned(program, ty).into_iter().any(|ty| program.ownership_facts(ty).any(counts))
    }

    /// What could tell that the copy at `op`, from the place `source`, has become a move.
    pub fn witnesses(
        &self,
        (program, certificate): (&Program, &Certificate),
        (function, expanded, solution): (&Function, &Expanded, &Solution),
        (op, source, share): (usize, usize, Share),
    ) -> Witnesses {
        let owned = owned(program, share.ty);
        let notices = |fact: &OwnershipFact| match *fact {
            OwnershipFact::Owns(_) => false,
            OwnershipFact::Runs(key) => has_side_effects(program, certificate, key),
            OwnershipFact::SeenBy(key) => program.summarised_by(key).is_none(),
            OwnershipFact::NoticedIf(symbol) => program.has_any(&[symbol]),
            OwnershipFact::Noticed | OwnershipFact::Counted => true,
        };
        let is_noticed = !program.premises().is_complete
            || owned.iter().any(|&ty| self.kept.contains(&ty) || program.ownership_facts(ty).any(notices));
        let is_covered = match share.cover {
            Cover::Nothing => false,
            Cover::Stored => true,
            Cover::Lent => {
                let traits = [function.symbol, solution.type_of(function, source)].map(Share::outlives_call);
                let is_parameter = function.slot_of(solution.places()[source].object).is_some();
                !(Ownership::is_counted(program, share.ty) || (is_parameter && program.has_any(&traits)))
            }
        };
        let ops_that_read = |is_relevant: &dyn Fn(usize, usize, Need) -> bool| {
            let reads = |later: usize, step: &Step| match *step {
                Step::Read { at, need } => solution.at(at).iter().any(|at| is_relevant(later, at.place(), need)),
                Step::Copy { from: at, .. } | Step::Refill { at, .. } => {
                    solution.at(at).iter().any(|at| is_relevant(later, at.place(), Need::Possible))
                }
                _ => false,
            };
            (0..function.ops.len()).filter(|&later| expanded.of_op(later).iter().any(|it| reads(later, it))).collect()
        };
        let statement = |op| function.statement_number(op);
        let locals = (0..).map(Object).zip(&function.objects).filter(|(_, each)| each.storage == Storage::Local);
        let in_variables = solution.held_by(locals.map(|(object, _)| object));
        let mut made_in = FxHashMap::default();
        for (index, (each, _)) in function.ops.iter().enumerate() {
            if let Op::Borrow { object, .. } = *each {
                made_in.insert(object, statement(index));
            }
        }
        // An assignment ends by giving its target the share, which keeps that target alive if it lies in the pointee.
        let completes = |later: usize| match (&function.ops[op].0, &function.ops[later].0) {
            (Op::Copy { to, .. }, Op::Refill { at, .. } | Op::Write { at, .. }) => {
                at == to && statement(later) == statement(op)
            }
            _ => false,
        };
        let may_dangle = |later: usize, place: usize, need: Need| {
            let object = solution.places()[place].object;
            match function.node(object) {
                _ if need.only_keeps_alive() || completes(later) => false,
                Some(Node::Argument(slot, _)) => {
                    let passed = self.passed.get(&(function.symbol, slot as usize));
                    let is_own =
                        function.slot_of(object).is_some() && function.variable(object).storage == Storage::Given;
                    !is_own && passed.is_some_and(|types| types.iter().any(|ty| owned.contains(ty)))
                }
                // A pointer that a later statement gets for itself comes from a share that is alive then.
                None if function.storage(object) == Storage::Pointee => {
                    let is_new = made_in.get(&object) == Some(&statement(later)) && statement(later) != statement(op);
                    owned.contains(&function.variable(object).ty) && (!is_new || in_variables.contains(&object))
                }
                _ => false,
            }
        };
        // An argument stands in while the other operands of its call are evaluated, whatever their order.
        let covers =
            |(each, _): &(Op, _)| matches!(each, Op::Call(call) if call.given().any(|(_, it)| it.covers.is_some()));
        let call = match share.cover {
            Cover::Lent => function.ops[op..].iter().position(covers).map(|later| op + later),
            Cover::Nothing | Cover::Stored => None,
        };
        let operands =
            function.unordered.iter().map(|(bounds, _)| bounds[0] as usize..bounds[bounds.len() - 1] as usize);
        let operands = operands.filter(|ops| {
            ops.contains(&op) && call.is_some_and(|call| ops.end <= call && statement(call) == statement(op))
        });
        let first = operands.map(|ops| ops.start).max().unwrap_or(op);
        let keeps_alive = |later, place: usize, need: Need| {
            let is_end = need == Need::Alive || (need == Need::Outlasts && share.cover == Cover::Lent);
            is_end && solution.overlap(place, source) && !(first..op).contains(&later)
        };
        Witnesses {
            of_cover: is_covered.then(|| ops_that_read(&keeps_alive)),
            of_pointers: (!is_noticed).then(|| ops_that_read(&may_dangle)),
        }
    }
}

/// `ty`, and every type that may end with it. What is tied to [`Symbol::ANY`] holds for all.
fn owned(program: &Program, ty: Symbol) -> FxHashSet<Symbol> {
    let (mut pending, mut owned) = (vec![ty, Symbol::ANY], FxHashSet::from_iter([ty, Symbol::ANY]));
    while let Some(next) = pending.pop() {
        let parts = program
            .ownership_facts(next)
            .filter_map(|fact| if let OwnershipFact::Owns(part) = *fact { Some(part) } else { None });
        pending.extend(parts.filter(|&part| owned.insert(part)));
    }
    owned
}

/// Whether the destructor with this key does anything but change its own object.
fn has_side_effects(program: &Program, certificate: &Certificate, key: Symbol) -> bool {
    let is_own = |node| matches!(node, Node::Argument(1, Level::Exact | Level::Inside));
    let is_local = |effect: &Effect| match *effect {
        Effect::Write { at, .. } | Effect::Store { at, .. } => is_own(at),
        _ => matches!(effect, Effect::Identify(_)),
    };
    let writes = |it: &Inferred| it.is_abandoned || !it.summary.effects.iter().all(is_local);
    let may_write =
        program.summarised_by(key).is_none_or(|symbol| certificate.summaries.get(&symbol).is_some_and(writes));
    may_write || has_external_effects(program, key)
}

/// Whether a call of `key` may have a side effect that no summary shows, such as output.
fn has_external_effects(program: &Program, key: Symbol) -> bool {
    let (mut pending, mut seen) = (vec![key], FxHashSet::from_iter([key]));
    while let Some(key) = pending.pop() {
        match program.summary_source(key) {
            SummarySource::Model if program.callee(key).is_some_and(|callee| !callee.has_external_effects) => {}
            SummarySource::Bodies(symbol) => {
                let calls = program.bodies(symbol).iter().flat_map(|&id| program.function(id).calls());
                pending.extend(calls.map(|(_, call)| call.callee).filter(|&callee| seen.insert(callee)));
            }
            _ => return true,
        }
    }
    false
}
