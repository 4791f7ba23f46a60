//! Loop invariants from z3's Horn clause engine.
//!
//! That engine knows linear arithmetic and Booleans. Any other term is replaced by a variable, which
//! only adds behaviours, so a proof of the weaker system is a proof.

use rustc_hash::FxHashMap;
use z3::ast::{Ast, Bool, Dynamic, forall_const};
use z3::{FuncDecl, Solver};

use super::prover::z3_sort;
use super::{Carried, FALSE, Loop, Op, Prover, Sort, TRUE, Term, Terms};
use crate::solver::guarded;
use crate::unproved::Unproved;

/// The engine's steps take longer than the plain solver's.
const HORN_PRICE: u32 = 2;

/// Whether `bad` is false in every round of every loop. `known` are invariants already proved.
pub(crate) fn prove_by_horn_clauses(
    prover: &Prover<'_>,
    loops: &[Loop],
    known: &[Term],
    bad: Term,
) -> Result<bool, Unproved> {
    let terms = prover.terms;
    let roots: Vec<Term> = loops.iter().flat_map(mentions).chain(known.iter().copied()).chain([bad]).collect();
    let linear = Linear::of(terms, &roots);
    // Each loop has clauses of its own, and each of those may repeat most of the system.
    let cone = terms.cone(&roots);
    loops.iter().try_for_each(|_| prover.charge_for(&cone))?;
    guarded(|| {
        let solver = Solver::new_for_logic("HORN").ok_or(Unproved::NoHornEngine)?;
        let invariants = (0..loops.len()).map(|index| Invariant::new(&linear, loops, index)).collect();
        let system = System { prover, linear: &linear, loops, known, invariants, solver };
        for (index, each) in loops.iter().enumerate() {
            let with = |entered: Term, value: fn(&Carried) -> Term| {
                Some((index, std::iter::once(entered).chain(each.variables.iter().map(value)).collect()))
            };
            system.clause(TRUE, 0, with(FALSE, |variable| variable.current));
            system.clause(each.entered, index, with(TRUE, |variable| variable.first));
            system.clause(each.repeats, loops.len(), with(TRUE, |variable| variable.next));
        }
        system.clause(bad, loops.len(), None);
        // In this logic a model is the invariants, so "satisfiable" means safe.
        prover.check("horn-clauses", "(set-logic HORN)\n", &system.solver, HORN_PRICE)
    })
    .flatten()
}

fn mentions(each: &Loop) -> impl Iterator<Item = Term> + '_ {
    each.variables.iter().flat_map(Carried::rounds).chain([each.entered, each.repeats])
}

/// The linear counterpart of each term.
struct Linear<'a> {
    terms: &'a Terms,
    of: FxHashMap<Term, Term>,
    /// The last loop on whose variables a term depends.
    latest: FxHashMap<Term, Option<usize>>,
}

impl<'a> Linear<'a> {
    fn of(terms: &'a Terms, roots: &[Term]) -> Self {
        let mut linear = Linear { terms, of: FxHashMap::default(), latest: FxHashMap::default() };
        for term in terms.cone(roots) {
            let node = terms.node(term);
            let sort = if node.sort == Sort::Text { Sort::Int } else { node.sort };
            let constant = |index: usize| terms.is_constant(node.arguments[index]);
            let arguments: Vec<Term> = node.arguments.iter().map(|argument| linear.of[argument]).collect();
            let counterpart = match node.op {
                Op::Text(_) => terms.int(term.0),
                Op::Variable(..) | Op::Apply(_) | Op::Concat | Op::Length => terms.variable(sort, None),
                Op::Multiply if !constant(0) && !constant(1) => terms.variable(sort, None),
                Op::Divide if terms.as_int(node.arguments[1]).is_none_or(|by| by == 0) => terms.variable(sort, None),
                ref op => terms.make(op.clone(), &arguments, sort),
            };
            let own = if let Op::Variable(_, of_loop) = node.op { of_loop } else { None };
            let latest = node.arguments.iter().map(|argument| linear.latest[argument]).fold(own, Option::max);
            linear.of.insert(term, counterpart);
            linear.latest.insert(term, latest);
        }
        linear
    }

    fn is_variable(&self, term: Term) -> bool {
        self.of.get(&term).is_some_and(|&linear| matches!(self.terms.node(linear).op, Op::Variable(..)))
    }
}

/// The unknown relation between "the loop is entered", its variables and what stays fixed while it runs.
struct Invariant {
    relation: FuncDecl,
    fixed: Vec<Term>,
}

impl Invariant {
    fn new(linear: &Linear<'_>, loops: &[Loop], index: usize) -> Self {
        let terms = linear.terms;
        let mut fixed = terms.cone(&loops[index..].iter().flat_map(mentions).collect::<Vec<_>>());
        fixed.retain(|&term| linear.is_variable(term) && linear.latest[&term] < Some(index));
        let arguments = loops[index].variables.iter().map(|variable| variable.current).chain(fixed.iter().copied());
        let sorts = arguments.map(|term| terms.sort(linear.of[&term]));
        let domain: Vec<z3::Sort> = std::iter::once(Sort::Bool).chain(sorts).map(z3_sort).collect();
        let relation = FuncDecl::new(format!("loop{index}"), &domain.iter().collect::<Vec<_>>(), &z3::Sort::bool());
        Invariant { relation, fixed }
    }
}

struct System<'a> {
    prover: &'a Prover<'a>,
    linear: &'a Linear<'a>,
    loops: &'a [Loop],
    known: &'a [Term],
    invariants: Vec<Invariant>,
    solver: Solver,
}

impl System<'_> {
    fn translate(&self, term: Term) -> Dynamic {
        self.prover.translate(self.linear.of.get(&term).copied().unwrap_or(term))
    }

    fn formula(&self, term: Term) -> Bool {
        self.translate(term).as_bool().expect("a formula is Boolean")
    }

    fn holds(&self, index: usize, values: &[Term]) -> Bool {
        let invariant = &self.invariants[index];
        let arguments: Vec<Dynamic> = values.iter().chain(&invariant.fixed).map(|&term| self.translate(term)).collect();
        let arguments: Vec<&dyn Ast> = arguments.iter().map(|argument| argument as &dyn Ast).collect();
        invariant.relation.apply(&arguments).as_bool().expect("a relation is Boolean")
    }

    /// `condition`, with the invariants of the first `usable` loops, implies that of `head`, or else false.
    fn clause(&self, condition: Term, usable: usize, head: Option<(usize, Vec<Term>)>) {
        let terms = self.linear.terms;
        let mut roots = vec![condition];
        if let Some((index, values)) = &head {
            roots.extend(values.iter().chain(&self.invariants[*index].fixed));
        }
        let mut body = vec![self.formula(condition)];
        // A loop's terms mention only its own variables and those of earlier loops.
        for (index, each) in self.loops[..usable].iter().enumerate().rev() {
            let cone = terms.cone(&roots);
            if each.variables.iter().any(|variable| cone.binary_search(&variable.current).is_ok()) {
                let values: Vec<Term> = std::iter::once(each.entered)
                    .chain(each.variables.iter().map(|variable| variable.current))
                    .collect();
                body.extend([self.holds(index, &values), self.formula(self.known[index])]);
                roots.extend(values.iter().chain(&self.invariants[index].fixed).chain([&self.known[index]]));
            }
        }
        let cone = terms.cone(&roots);
        body.extend(cone.iter().filter_map(|&term| terms.fact(term)).map(|fact| self.formula(fact)));
        let head = head.map_or_else(|| Bool::from_bool(false), |(index, values)| self.holds(index, &values));
        let clause = Bool::and(&body).implies(head);
        let bound: Vec<Dynamic> =
            cone.into_iter().filter(|&term| self.linear.is_variable(term)).map(|term| self.translate(term)).collect();
        let bound: Vec<&dyn Ast> = bound.iter().map(|variable| variable as &dyn Ast).collect();
        self.solver.assert(if bound.is_empty() { clause } else { forall_const(&bound, &[], &clause) });
    }
}
