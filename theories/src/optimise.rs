//! The cheapest assignment for some hard and weighted clauses.
//!
//! Clauses that share no variable are solved apart. Each group goes to z3's optimiser with a budget,
//! and to a greedy search if that runs out.

use rayon::prelude::*;
use z3::ast::Bool;
use z3::{Model, Optimize, SatResult, Solver};

use crate::solver::{guarded, parameters};

/// A variable's index, and the value that makes it hold.
pub type Literal = (usize, bool);

/// A disjunction with the cost of breaking it, or `None` if it must hold.
pub type Clause = (Vec<Literal>, Option<u64>);

/// How many soft clauses the greedy search drops before it gives up.
const MOST_DROPPED: usize = 2000;

/// An assignment that keeps the hard clauses and breaks the least weight, as far as `effort` of z3's
/// steps for each group can find one. A group that yields nothing better keeps its values in `fallback`.
pub fn cheapest(clauses: &[Clause], fallback: &[bool], effort: u32) -> Vec<bool> {
    let solved: Vec<Vec<Literal>> =
        groups(clauses, fallback.len()).par_iter().filter_map(|group| improve(group, fallback, effort)).collect();
    let mut assignment = fallback.to_vec();
    solved.into_iter().flatten().for_each(|(variable, value)| assignment[variable] = value);
    assignment
}

fn groups(clauses: &[Clause], variables: usize) -> Vec<Vec<&Clause>> {
    fn find_root(parents: &mut [usize], mut variable: usize) -> usize {
        while parents[variable] != variable {
            parents[variable] = parents[parents[variable]];
            variable = parents[variable];
        }
        variable
    }
    let mut parents: Vec<usize> = (0..variables).collect();
    for pair in clauses.iter().flat_map(|(literals, _)| literals.windows(2)) {
        let (one, other) = (find_root(&mut parents, pair[0].0), find_root(&mut parents, pair[1].0));
        parents[one] = other;
    }
    let mut groups = vec![Vec::new(); variables];
    for clause in clauses {
        if let Some(&(variable, _)) = clause.0.first() {
            groups[find_root(&mut parents, variable)].push(clause);
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

fn cost(group: &[&Clause], value: impl Fn(usize) -> bool) -> u64 {
    let broken =
        group.iter().filter(|(literals, _)| literals.iter().all(|&(variable, wanted)| value(variable) != wanted));
    broken.filter_map(|(_, weight)| *weight).sum()
}

fn improve(group: &[&Clause], fallback: &[bool], effort: u32) -> Option<Vec<Literal>> {
    let before = cost(group, |variable| fallback[variable]);
    if before == 0 {
        return None;
    }
    let mut variables: Vec<usize> =
        group.iter().flat_map(|(literals, _)| literals).map(|&(variable, _)| variable).collect();
    variables.sort_unstable();
    variables.dedup();
    let position = |variable: usize| variables.partition_point(|&other| other < variable);
    let values = guarded(|| {
        let names: Vec<Bool> = (0..variables.len() as u32).map(Bool::new_const).collect();
        let literal = |&(variable, value): &Literal| {
            if value { names[position(variable)].clone() } else { names[position(variable)].not() }
        };
        let formulas: Vec<_> = group
            .iter()
            .map(|(literals, weight)| (Bool::or(&literals.iter().map(literal).collect::<Vec<_>>()), *weight))
            .collect();
        let model = optimal(&formulas, effort).or_else(|| greedy(&formulas))?;
        names.iter().map(|name| model.eval(name, true)?.as_bool()).collect::<Option<Vec<bool>>>()
    });
    let values = values.ok().flatten().filter(|values| cost(group, |variable| values[position(variable)]) < before)?;
    Some(variables.iter().copied().zip(values).collect())
}

fn optimal(formulas: &[(Bool, Option<u64>)], effort: u32) -> Option<Model> {
    let optimiser = Optimize::new();
    optimiser.set_params(&parameters(effort.max(1)));
    for (formula, weight) in formulas {
        match weight {
            Some(weight) => optimiser.assert_soft(formula, *weight, None),
            None => optimiser.assert(formula),
        }
    }
    if optimiser.check(&[]) == SatResult::Sat { optimiser.get_model() } else { None }
}

/// Assumes every soft clause, and drops the lightest of each unsatisfiable core.
fn greedy(formulas: &[(Bool, Option<u64>)]) -> Option<Model> {
    let solver = Solver::new_for_logic("QF_FD")?;
    solver.set_params(&parameters(0));
    let mut selectors = Vec::new();
    for (formula, weight) in formulas {
        let selector = weight.map(|weight| (Bool::new_const(format!("wish{}", selectors.len())), weight));
        solver.assert(selector.as_ref().map_or(formula.clone(), |(selector, _)| selector.implies(formula)));
        selectors.extend(selector);
    }
    for _ in 0..MOST_DROPPED.min(50_000_000 / formulas.len()) {
        if solver.check_assumptions(&selectors.iter().map(|(selector, _)| selector.clone()).collect::<Vec<_>>())
            == SatResult::Sat
        {
            return solver.get_model();
        }
        let core = solver.get_unsat_core();
        let lightest = (0..selectors.len())
            .filter(|&index| core.contains(&selectors[index].0))
            .min_by_key(|&index| selectors[index].1)?;
        selectors.swap_remove(lightest);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_optimiser_and_the_greedy_search_both_keep_the_hard_clauses() {
        // The first variable excludes the other two, which are worth more together and less apart.
        let mut clauses = vec![(vec![(0, false), (1, false)], None), (vec![(0, false), (2, false)], None)];
        clauses.extend([(0, 3), (1, 2), (2, 2)].map(|(variable, weight)| (vec![(variable, true)], Some(weight))));
        assert_eq!(cheapest(&clauses, &[false; 3], 1_000_000), [false, true, true]);
        assert_eq!(cheapest(&clauses, &[false; 3], 1), [true, false, false]);
    }
}
