//! Decides what is moved, what is only referred to, and what is changed where it lies.
//!
//! A function is compiled once for each way in which its callers can hand over their arguments.

mod accessors;
mod aliases;
mod entries;
mod flow;
mod in_place;
mod moves;
mod release;
mod repeats;
mod separate;
mod sharing;
mod usage;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::coalesce::{coalesce, coalesce_also};
use crate::ir::*;
use usage::Need;

/// Past so many variants of one function, its callers copy what they could have lent.
const MOST_VARIANTS: usize = 8;

/// A function, and how it holds each parameter.
type Variant = (FunctionId, Vec<Holding>);

struct Variants {
    wanted: IndexSet<Variant, FxBuildHasher>,
    counts: Vec<usize>,
}

/// Moves only what the compiler itself has named, so that each site of the source copies.
pub(crate) fn keep_copies(unit: &mut Unit) {
    for function in &mut unit.functions {
        usage::normalise(function, &unit.shapes);
        separate::separate(function, &unit.shapes);
        moves::plan(function, &unit.shapes, |variable| variable.is_temporary);
    }
}

pub(crate) fn infer(unit: &mut Unit) {
    let mut originals = std::mem::take(&mut unit.functions);
    entries::loop_over_dicts(&mut originals, &unit.shapes);
    repeats::reuse_results(&mut originals);
    accessors::inline(&mut originals, &unit.shapes);
    for function in &mut originals {
        usage::normalise(function, &unit.shapes);
        coalesce(function, Some(&unit.shapes));
    }
    let needs = usage::needs(&mut originals, &unit.shapes);
    unit.functions = variants(&originals, &needs, &unit.shapes);
    if sharing::share_copied(&unit.functions, &mut unit.shapes) {
        unit.functions = variants(&originals, &needs, &unit.shapes);
    }
}

/// The variants of `originals` that the top level leads to.
fn variants<'p>(originals: &[Function<'p>], needs: &[Vec<Need>], shapes: &Shapes<'p>) -> Vec<Function<'p>> {
    let mut functions = Vec::new();
    let top_level = (0, vec![Holding::Owned; originals[0].parameters]);
    let mut variants = Variants { wanted: IndexSet::from_iter([top_level]), counts: vec![0; originals.len()] };
    while let Some((original, holdings)) = variants.wanted.get_index(functions.len()) {
        let mut function = originals[*original].clone();
        in_place::hold_parameters(&mut function, holdings, shapes);
        let decide = |mut function| {
            in_place::update_arguments(&mut function, originals, needs, shapes);
            separate::separate(&mut function, shapes);
            moves::plan(&mut function, shapes, |_| true);
            aliases::choose(&mut function, shapes);
            (copied_variables(&function), function)
        };
        // A place can be moved from on one path and kept on another, which a variable that stands for it can't.
        let (copied, first_try) = decide(function.clone());
        let is_costly =
            FxHashSet::from_iter(copied.iter().flatten().copied().filter(|&variable| variable >= function.parameters));
        let second_try = (!is_costly.is_empty()).then(|| {
            coalesce_also(&mut function, Some(shapes), |variable| is_costly.contains(&variable));
            decide(function)
        });
        let mut function =
            second_try.filter(|(fewer, _)| fewer.len() < copied.len()).map_or(first_try, |(_, better)| better);
        let typing = Typing { shapes, variables: &function.variables };
        walk_mut(&mut function.body, &mut |statement| {
            if let StmtKind::Call(_, Callee::Function(callee), arguments) = &mut statement.kind {
                *callee = variants.choose(*callee, &originals[*callee], &needs[*callee], arguments, typing);
            }
        });
        release::release_early(&mut function, shapes);
        functions.push(function);
    }
    functions
}

/// For each copy that is left, the variables that it is made from and into.
fn copied_variables(function: &Function) -> Vec<[Var; 2]> {
    let mut copied = Vec::new();
    walk(&function.body, &mut |statement| {
        let target = statement.parts().1[0].and_then(Place::variable);
        statement.places(&mut |place| {
            copied.extend((place.access == Access::Copy).then_some([place.root, target.unwrap_or(place.root)]));
        });
    });
    copied
}

impl Variants {
    /// Gives the variant that suits `arguments`, and marks those that it only borrows.
    fn choose<'p>(
        &mut self,
        id: FunctionId,
        callee: &Function<'p>,
        needs: &[Need],
        arguments: &mut [Expr<'p>],
        typing: Typing<'_, 'p>,
    ) -> FunctionId {
        let holdings = |may_lend: bool| {
            let holding = |((argument, need), parameter): ((&Expr<'p>, &Need), &Variable)| {
                let place = argument.place().filter(|place| typing.place(place) == parameter.shape);
                match (place.map(|place| place.access), need) {
                    (Some(Access::Update), _) => Holding::Updated,
                    (_, Need::Reads) => Holding::Alias,
                    (Some(Access::Copy), Need::Keeps) if may_lend => Holding::Alias,
                    _ => Holding::Owned,
                }
            };
            (id, Vec::from_iter(arguments.iter().zip(needs).zip(&callee.variables).map(holding)))
        };
        let variant = Some(holdings(true))
            .filter(|best| self.counts[id] < MOST_VARIANTS || self.wanted.contains(best))
            .unwrap_or_else(|| holdings(false));
        for (argument, _) in arguments.iter_mut().zip(&variant.1).filter(|(_, holding)| **holding == Holding::Alias) {
            argument.set_access(Access::Read);
        }
        let (index, is_new) = self.wanted.insert_full(variant);
        self.counts[id] += usize::from(is_new);
        index
    }
}
