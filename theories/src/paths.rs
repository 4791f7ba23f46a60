//! Whether the conditions along the way allow a hole to reach a demand.
//!
//! Each block gets an unknown relation over the integers that conditions test, and over a flag for
//! each place that is moved from. z3's Horn clause engine then looks for invariants that keep the
//! flags false at the demand.

use std::collections::BTreeMap;

use sysm_calculus::flow::{Bid, Effect, Fact, Graph, Linear, Op, PlaceId, Relation};
use z3::ast::{Ast, Bool, Dynamic, Int, forall_const};
use z3::{FuncDecl, SatResult, Solver, Sort};

use crate::solver::{guarded, parameters};

const MOST_INTEGERS: usize = 12;
const MOST_BLOCKS: usize = 4000;
const EFFORT: u32 = 1_000_000;

/// Whether z3 shows that no run gets from a move to the operation `demand` of `graph` with the hole
/// still there, given the graph's facts. `false` where it can't tell.
pub fn is_ruled_out(graph: &Graph, demand: usize) -> bool {
    let (places, needed) = (graph.places(), graph.ops()[demand].place);
    let is_move = |op: &&Op| matches!(op.effect, Effect::Take(site) if graph.site(site).bid == Bid::Move);
    let mut moved: Vec<PlaceId> =
        graph.ops().iter().filter(is_move).map(|op| op.place).filter(|&place| places.overlap(place, needed)).collect();
    moved.sort_unstable();
    moved.dedup();
    let integers = tested_integers(graph);
    !integers.is_empty()
        && graph.block_count() <= MOST_BLOCKS
        && guarded(|| System { graph, demand, moved, integers }.is_safe()) == Ok(true)
}

/// The places that conditions test most often. One test of a place that nothing else mentions excludes no path.
fn tested_integers(graph: &Graph) -> Vec<PlaceId> {
    let mut counts = BTreeMap::<PlaceId, (usize, usize)>::new();
    for fact in graph.facts() {
        match fact {
            Fact::Holds(linear, _) => {
                linear.terms.iter().for_each(|&(place, _)| counts.entry(place).or_default().0 += 1)
            }
            Fact::Becomes(place, linear) => {
                counts.entry(*place).or_default().1 += 1;
                linear.terms.iter().for_each(|&(place, _)| counts.entry(place).or_default().1 += 1);
            }
            _ => {}
        }
    }
    let mut ranked: Vec<_> = counts.into_iter().filter(|&(_, (tests, _))| tests > 0).collect();
    ranked.sort_by_key(|&(_, (tests, writes))| std::cmp::Reverse(tests + writes));
    ranked.into_iter().take(MOST_INTEGERS).map(|(place, _)| place).collect()
}

struct System<'g> {
    graph: &'g Graph,
    demand: usize,
    moved: Vec<PlaceId>,
    integers: Vec<PlaceId>,
}

/// One pass through a block.
struct State {
    holes: Vec<Bool>,
    integers: Vec<Int>,
    assumed: Vec<Bool>,
    variables: Vec<Dynamic>,
}

impl State {
    fn at(&self, relation: &FuncDecl) -> Bool {
        let arguments: Vec<&dyn Ast> = self
            .holes
            .iter()
            .map(|hole| hole as &dyn Ast)
            .chain(self.integers.iter().map(|each| each as &dyn Ast))
            .collect();
        relation.apply(&arguments).as_bool().expect("a relation is Boolean")
    }

    fn implies(&self, conclusion: Bool) -> Bool {
        forall_const(
            &self.variables.iter().map(|each| each as &dyn Ast).collect::<Vec<_>>(),
            &[],
            &Bool::and(&self.assumed).implies(conclusion),
        )
    }

    fn fresh_integer(&mut self) -> Int {
        let fresh = Int::new_const(format!("n{}", self.variables.len()));
        self.variables.push(fresh.clone().into());
        fresh
    }
}

impl System<'_> {
    fn is_safe(&self) -> bool {
        let Some(solver) = Solver::new_for_logic("HORN") else { return false };
        solver.set_params(&parameters(EFFORT));
        let sorts: Vec<Sort> =
            self.moved.iter().map(|_| Sort::bool()).chain(self.integers.iter().map(|_| Sort::int())).collect();
        let relation = |block| FuncDecl::new(format!("block{block}"), &sorts.iter().collect::<Vec<_>>(), &Sort::bool());
        let relations: Vec<FuncDecl> = (0..self.graph.block_count()).map(relation).collect();
        let mut entry = self.arbitrary();
        entry.assumed = entry.holes.iter().map(Bool::not).collect();
        solver.assert(entry.implies(entry.at(&relations[0])));
        for block in (0..self.graph.block_count()).filter(|&block| self.graph.is_reachable(block)) {
            let mut state = self.arbitrary();
            state.assumed.push(state.at(&relations[block]));
            for index in self.graph.block_ops(block) {
                if index == self.demand {
                    state.assumed.push(Bool::or(&state.holes));
                    solver.assert(state.implies(Bool::from_bool(false)));
                    state.assumed.pop();
                }
                self.step(&self.graph.ops()[index], &mut state);
            }
            self.graph.successors(block).for_each(|next| solver.assert(state.implies(state.at(&relations[next]))));
        }
        // A model of the Horn clauses is a set of invariants, so `Sat` means safe.
        solver.check() == SatResult::Sat
    }

    fn arbitrary(&self) -> State {
        let holes: Vec<Bool> = (0..self.moved.len()).map(|index| Bool::new_const(format!("hole{index}"))).collect();
        let mut state = State {
            variables: holes.iter().map(Dynamic::from).collect(),
            holes,
            integers: Vec::new(),
            assumed: Vec::new(),
        };
        state.integers = self.integers.iter().map(|_| state.fresh_integer()).collect();
        state
    }

    fn value(&self, linear: &Linear, state: &State) -> Option<Int> {
        linear.terms.iter().try_fold(Int::from_i64(linear.constant), |sum, &(place, factor)| {
            let value = &state.integers[self.integers.iter().position(|&other| other == place)?];
            Some(Int::add(&[sum, Int::mul(&[Int::from_i64(factor), value.clone()])]))
        })
    }

    fn step(&self, op: &Op, state: &mut State) {
        let (places, needed) = (self.graph.places(), self.graph.ops()[self.demand].place);
        let mut known = None;
        match op.effect {
            Effect::Fact(fact) => match &self.graph.facts()[fact as usize] {
                Fact::Holds(linear, relation) => {
                    return state.assumed.extend(self.value(linear, state).map(|value| compare(&value, *relation)));
                }
                Fact::Becomes(_, linear) => known = self.value(linear, state),
                _ => return,
            },
            Effect::Supply | Effect::MaySupply => {
                let is_refilled =
                    |moved: PlaceId| places.contains(op.place, moved) || places.contains(op.place, needed);
                for (&moved, hole) in self.moved.iter().zip(&mut state.holes) {
                    if is_refilled(moved) {
                        *hole = Bool::from_bool(false);
                    }
                }
            }
            Effect::Take(site) if self.graph.site(site).bid == Bid::Move => {
                if let Some(index) = self.moved.iter().position(|&moved| moved == op.place) {
                    state.holes[index] = Bool::from_bool(true);
                }
            }
            _ => return,
        }
        for index in (0..self.integers.len()).filter(|&index| places.contains(op.place, self.integers[index])) {
            state.integers[index] = known.take().unwrap_or_else(|| state.fresh_integer());
        }
    }
}

fn compare(value: &Int, relation: Relation) -> Bool {
    let zero = Int::from_i64(0);
    match relation {
        Relation::Equal => value.eq(zero),
        Relation::Unequal => value.eq(zero).not(),
        Relation::Less => value.lt(zero),
        Relation::AtMost => value.le(zero),
        Relation::Greater => value.gt(zero),
        Relation::AtLeast => value.ge(zero),
    }
}
