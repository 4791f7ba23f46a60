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
    Certificate, Effect, Expanded, Function, FunctionId, Level, Need, Node, Object, Op, Program, Solution, Step,
    Storage, Symbol,
};

/// A consequence of destroying a value of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OwnershipFact {
    /// A value of this type may end too.
    Owns(Symbol),
    /// The callee with this key runs, with the value in slot 1.
    Runs(Symbol),
    /// The callee with this key takes or returns such values, and may observe their lifetime if it has no body.
    SeenBy(Symbol),
    /// The program can observe when it ends.
    Noticed,
    /// Code that wasn't read may, if the program has this trait.
    NoticedIf(Symbol),
    /// The program can observe the reference count.
    Counted,
}

/// What stands in for a share once it has been moved from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cover {
    /// Nothing.
    Nothing,
    /// The target does, up to the next read with [`Need::Alive`].
    Stored,
    /// A parameter does, up to the next read with [`Need::Alive`] or [`Need::Outlasts`]. The program's code runs
    /// meanwhile, and would count one share fewer.
    Lent,
}

/// A site's value, which has a share in something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Share {
    /// Its type, whose [`OwnershipFact`]s say what it owns.
    pub ty: Symbol,
    /// What stands in for it.
    pub cover: Cover,
}

impl Share {
    /// A share.
    pub fn new(ty: Symbol, cover: Cover) -> Self {
        Share { ty, cover }
    }

    /// The trait of a statement that goes on after it has passed a share by value, to this function or, if that isn't
    /// known, of this type. Most compilers keep the argument until the statement ends.
    pub fn outlives_call(function_or_type: Symbol) -> Symbol {
        Symbol::named(("a share outlives its call", function_or_type))
    }
}

/// The two ways in which the move of one share is harmless. Each is a list of operations, none of which may follow
/// the move before its source is refilled; or `None`, if that way doesn't apply.
#[derive(Clone, Debug)]
pub struct Witnesses {
    /// Those that may release what stands in for it.
    pub of_cover: Option<Vec<usize>>,
    /// Those that may use a plain pointer into what it owns.
    pub of_pointers: Option<Vec<usize>>,
}

/// Where plain pointers into shared objects get to, in a whole program.
#[derive(Debug, Default)]
pub struct Ownership {
    /// The pointee types of such pointers that escape the function that made them.
    kept: FxHashSet<Symbol>,
    /// For each function and slot, the types that the argument may lead into by such a pointer.
    passed: FxHashMap<(Symbol, usize), BTreeSet<Symbol>>,
    /// For each function and slot, the parameters that the argument is passed on to.
    onward: FxHashMap<(Symbol, usize), BTreeSet<(Symbol, usize)>>,
    /// Some unit wasn't read.
    is_incomplete: bool,
}

impl Ownership {
    /// What follows from the solutions of `certificate`.
    pub fn of(program: &Program, certificate: &Certificate) -> Self {
        let mut ownership = Ownership { is_incomplete: !program.is_complete, ..Ownership::default() };
        ownership.extend(program, certificate, (0..program.functions().len()).map(FunctionId));
        ownership
    }

    /// Adds what follows from the solutions of these functions.
    pub fn extend(&mut self, program: &Program, certificate: &Certificate, ids: impl IntoIterator<Item = FunctionId>) {
        let mut pending = Vec::new();
        for (id, solution) in ids.into_iter().filter_map(|id| Some((id, certificate.solutions.get(id.0)?))) {
            let function = program.function(id);
            let pointees = Vec::from_iter(pointees(function));
            let expanded = Expanded::new(program, certificate, function);
            let Some(solution) = solution.as_ref().filter(|solution| solution.pointers.len() == expanded.pointers)
            else {
                // Its arguments count as kept by its callers.
                self.kept.extend(pointees.iter().map(|&object| function.variable(object).ty));
                continue;
            };
            if !pointees.is_empty() {
                let held = solution.held_by((0..Object::of_slot(function.slots)[0].0).map(Object));
                let kept = pointees.iter().filter(|object| held.contains(object));
                self.kept.extend(kept.map(|&object| function.variable(object).ty));
            }
            for (op, (call, _)) in function.ops.iter().enumerate() {
                let Op::Call(call) = call else { continue };
                let Some(callee) = program.summarised_by(call.callee) else { continue };
                let reaches = expanded.reaches(op).iter().enumerate();
                for (slot, reached) in reaches.filter_map(|(slot, reached)| Some((slot, solution.at((*reached)?)))) {
                    for object in solution.objects(reached) {
                        if let Some(Node::Argument(own, _)) = function.node(object) {
                            let own = (function.symbol, own as usize);
                            if self.onward.entry(own).or_default().insert((callee, slot)) {
                                pending.extend(
                                    self.passed.get(&own).into_iter().flatten().map(|&ty| ((callee, slot), ty)),
                                );
                            }
                        } else if pointees.contains(&object) {
                            pending.push(((callee, slot), function.variable(object).ty));
                        }
                    }
                }
            }
        }
        while let Some((parameter, ty)) = pending.pop() {
            if self.passed.entry(parameter).or_default().insert(ty) {
                pending.extend(self.onward.get(&parameter).into_iter().flatten().map(|&next| (next, ty)));
            }
        }
    }

    /// Whether the program can tell how many shares there are in something that a value of type `ty` owns.
    pub fn is_counted(&self, program: &Program, ty: Symbol) -> bool {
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
        let is_noticed = self.is_incomplete
            || owned.iter().any(|&ty| self.kept.contains(&ty) || program.ownership_facts(ty).any(notices));
        let is_covered = match share.cover {
            Cover::Nothing => false,
            Cover::Stored => true,
            Cover::Lent => {
                let traits = [function.symbol, solution.type_of(function, source)].map(Share::outlives_call);
                let is_parameter = function.slot_of(solution.places()[source].object).is_some();
                !(self.is_counted(program, share.ty) || (is_parameter && program.has_any(&traits)))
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
        let statement = |op: usize| function.statements.partition_point(|&(first, _)| first as usize <= op);
        let locals = (0..).map(Object).zip(&function.objects).filter(|(_, each)| each.storage == Storage::Local);
        let in_variables = solution.held_by(locals.map(|(object, _)| object));
        let mut made_in = FxHashMap::default();
        for (index, (each, _)) in function.ops.iter().enumerate() {
            if let Op::Borrow { object, .. } = *each {
                made_in.insert(object, statement(index));
            }
        }
        let may_dangle = |later: usize, place: usize, need: Need| {
            let object = solution.places()[place].object;
            match function.node(object) {
                _ if need.only_keeps_alive() => false,
                Some(Node::Argument(slot, _)) => {
                    let passed = self.passed.get(&(function.symbol, slot as usize));
                    let is_own =
                        function.slot_of(object).is_some() && function.variable(object).storage == Storage::Given;
                    !is_own && passed.is_some_and(|types| types.iter().any(|ty| owned.contains(ty)))
                }
                // A pointer that a later statement gets for itself comes from a share that is alive then.
                None if Expanded::storage(function, object) == Storage::Pointee => {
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

fn pointees(function: &Function) -> impl Iterator<Item = Object> {
    (0..)
        .map(Object)
        .zip(&function.objects)
        .filter(|(_, each)| each.storage == Storage::Pointee)
        .map(|(object, _)| object)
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
    let may_write = match program.summarised_by(key) {
        Some(symbol) if !certificate.abandoned.contains(&symbol) => {
            certificate.summaries.get(&symbol).is_some_and(|summary| !summary.effects.iter().all(is_local))
        }
        _ => true,
    };
    may_write || has_external_effects(program, key)
}

/// Whether a call of `key` may have a side effect that no summary shows, such as output.
fn has_external_effects(program: &Program, key: Symbol) -> bool {
    let (mut pending, mut seen) = (vec![key], FxHashSet::from_iter([key]));
    while let Some(key) = pending.pop() {
        match program.summary_source(key) {
            SummarySource::Model(_) if program.callee(key).is_some_and(|callee| !callee.has_external_effects) => {}
            SummarySource::Bodies(symbol) => {
                let ops = program.bodies(symbol).iter().flat_map(|&id| &program.function(id).ops);
                let calls = ops.filter_map(|(op, _)| if let Op::Call(call) = op { Some(call.callee) } else { None });
                pending.extend(calls.filter(|&callee| seen.insert(callee)));
            }
            _ => return true,
        }
    }
    false
}
