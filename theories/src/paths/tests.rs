//! The answers, against running small bodies in every way.

use std::collections::BTreeSet;

use sysm_base::flow::{Bounds, Comparison, Fact, Scalar, Term};

use super::graph::{Action, Paths};

const BOUNDS: Bounds = Bounds { least: 0, greatest: 3 };

fn scalar(index: u32) -> Scalar {
    Scalar { index, bounds: Some(BOUNDS) }
}

fn random_term(random: &mut fastrand::Rng) -> Term {
    let variable = Term::Scalar(scalar(random.u32(..2)));
    match random.u8(..4) {
        0 => Term::Constant(random.i64(0..4)),
        1 => variable,
        _ => Term::Wrapped(BOUNDS, Box::new(Term::Sum(vec![(1, variable), (1, Term::Constant(random.i64(-1..2)))]))),
    }
}

fn value(term: &Term, values: [i64; 2]) -> i64 {
    match term {
        Term::Constant(constant) => *constant,
        Term::Scalar(scalar) => values[scalar.index as usize],
        Term::Sum(multiples) => multiples.iter().map(|(factor, term)| factor * value(term, values)).sum(),
        Term::Wrapped(_, term) => value(term, values).rem_euclid(4),
        Term::Compare(Comparison::Equal, term) => (value(term, values) == 0).into(),
        Term::Compare(Comparison::Less, term) => (value(term, values) < 0).into(),
        _ => unreachable!("no such term is made"),
    }
}

fn stale_uses_of_all_runs(blocks: &[(Vec<Action<'_>>, Vec<usize>)]) -> BTreeSet<usize> {
    let mut pending = Vec::from_iter((0..16).map(|both| (0, [both / 4, both % 4], false)));
    let (mut seen, mut uses) = (BTreeSet::new(), BTreeSet::new());
    'runs: while let Some((block, mut values, mut is_stale)) = pending.pop() {
        for action in &blocks[block].0 {
            match *action {
                Action::Know(Fact::Holds(term, truth)) if (value(term, values) != 0) != *truth => continue 'runs,
                Action::Know(Fact::Becomes(scalar, term)) => values[scalar.index as usize] = value(term, values),
                Action::Invalidate => is_stale = true,
                Action::Revalidate => is_stale = false,
                Action::Use(number) if is_stale => drop(uses.insert(number)),
                _ => {}
            }
        }
        pending.extend(blocks[block].1.iter().map(|&next| (next, values, is_stale)).filter(|&next| seen.insert(next)));
    }
    uses
}

/// Edges lead anywhere, so loops nest, overlap and have several ways in.
#[test]
fn no_use_that_some_run_reaches_is_ruled_out() {
    let (mut reached, mut ruled_out) = (0, 0);
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let facts = [(); 6].map(|()| {
            let difference =
                Term::Sum(vec![(1, Term::Scalar(scalar(random.u32(..2)))), (-1, random_term(&mut random))]);
            let condition = Term::Compare([Comparison::Equal, Comparison::Less][random.usize(..2)], difference.into());
            let assignment = Fact::Becomes(scalar(random.u32(..2)), random_term(&mut random));
            [assignment, Fact::Holds(condition.clone(), true), Fact::Holds(condition, false)]
        });
        let mut blocks = Vec::new();
        for (number, [assignment, holds, fails]) in facts.iter().enumerate() {
            let action = match random.u8(..8) {
                0 | 1 => Action::Invalidate,
                2 => Action::Revalidate,
                3 | 4 => Action::Use(number),
                _ => Action::Know(assignment),
            };
            blocks.push((vec![action], vec![3 * number + 1, 3 * number + 2]));
            blocks.push((vec![Action::Know(holds)], vec![3 * ((number + 1) % facts.len())]));
            blocks.push((vec![Action::Know(fails)], vec![3 * random.usize(..facts.len())]));
        }
        let (paths, actual) = (Paths::new(&blocks), stale_uses_of_all_runs(&blocks));
        let found = paths.stale_uses();
        assert!(actual.is_subset(&found) && (actual.is_empty() || !paths.are_all_safe()), "seed {seed}");
        reached += actual.len();
        ruled_out += BTreeSet::from_iter(paths.nodes.iter().flat_map(|node| node.uses())).len() - found.len();
    }
    assert!(reached > 30 && ruled_out > 3, "{reached} reached, {ruled_out} ruled out");
}

#[test]
fn a_budget_that_runs_out_allows_no_edit_and_raises_no_alarm() {
    let [holds, fails] = [true, false].map(|truth| Fact::Holds(Term::Scalar(scalar(0)), truth));
    let again = [holds.clone(), fails.clone()];
    for (second, is_safe) in [(&again[1], true), (&again[0], false)] {
        let mut paths = Paths::new(&[
            (vec![], vec![1, 2]),
            (vec![Action::Know(&holds), Action::Invalidate], vec![3]),
            (vec![Action::Know(&fails)], vec![3]),
            (vec![], vec![4, 5]),
            (vec![Action::Know(second), Action::Use(0)], vec![]),
            (vec![Action::Know(&again[usize::from(!is_safe)])], vec![]),
        ]);
        assert_eq!((paths.are_all_safe(), paths.stale_uses().is_empty()), (is_safe, is_safe));
        paths.effort = 1;
        assert_eq!((paths.are_all_safe(), paths.stale_uses().is_empty()), (false, true));
    }
}
