//! Loop invariants by guessing many and dropping those that z3 shows not to be inductive.
//!
//! This keeps uninterpreted functions, so it can show that two loops compute the same without
//! knowing what, which the Horn clause engine can't.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, Carried, Loop, Op, Prover, Role, TRUE, Term, Terms};

/// Beyond this many variables in one loop, pairs of them aren't tried.
const MOST_PAIRED: usize = 96;

/// How many of a loop's own comparisons are tried as conditions of its marks.
const MOST_COMPARISONS: usize = 16;

/// A candidate invariant, over the values of the current, the first and the next round.
type Guess = [Term; 3];

/// For each loop, something that holds at the start of its every round.
pub(crate) fn guess_invariants(prover: &Prover<'_>, loops: &[Loop]) -> Vec<Term> {
    let terms = prover.terms;
    let first_guesses = |(index, each): (usize, &Loop)| {
        if terms.is_exhausted() {
            Vec::new()
        } else {
            [guesses(terms, &each.variables), conditions_of_marks(terms, each, index)].concat()
        }
    };
    let mut guesses: Vec<Vec<Guess>> = loops.iter().enumerate().map(first_guesses).collect();
    let invariant = |index: usize, guesses: &[Vec<Guess>]| {
        terms.implies(loops[index].entered, terms.all(guesses[index].iter().map(|guess| guess[0])))
    };
    let mut is_stable = false;
    while !is_stable {
        is_stable = true;
        for (index, each) in loops.iter().enumerate() {
            // On the way in, only earlier loops may be relied on; more would be circular.
            for (round, reached, known) in [(1, each.entered, index), (2, each.repeats, loops.len())] {
                loop {
                    if prover.is_spent() || !terms.spend(known as u64) {
                        return vec![TRUE; loops.len()];
                    }
                    let assumed = terms.all((0..known).map(|other| invariant(other, &guesses)));
                    let all_hold = terms.all(guesses[index].iter().map(|guess| guess[round]));
                    let before = guesses[index].len();
                    if all_hold == TRUE {
                        break;
                    }
                    match prover.ask("invariant", terms.all([reached, assumed, terms.not(all_hold)])) {
                        Answer::Impossible => break,
                        Answer::Possible(model) => {
                            guesses[index].retain(|guess| model.truth(guess[round]) == Some(true))
                        }
                        Answer::Unknown(_) => {}
                    }
                    if guesses[index].len() == before {
                        guesses[index].clear();
                    }
                    is_stable = false;
                }
            }
        }
    }
    (0..loops.len()).map(|index| invariant(index, &guesses)).collect()
}

fn guesses(terms: &Terms, variables: &[Carried]) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for (index, one) in variables.iter().enumerate() {
        guesses.push(one.rounds().map(|now| terms.equal(now, one.first)));
        if one.role == Role::Number {
            guesses.push(one.rounds().map(|now| terms.at_most(now, one.first)));
            guesses.push(one.rounds().map(|now| terms.at_most(one.first, now)));
        }
        for other in if variables.len() <= MOST_PAIRED { &variables[..index] } else { &[] } {
            let mut pair = |relate: &dyn Fn(Term, Term) -> Term| {
                guesses.push([0, 1, 2].map(|round| relate(one.rounds()[round], other.rounds()[round])));
            };
            match (one.role, other.role) {
                (Role::Number, Role::Number) => {
                    pair(&|a, b| terms.equal(terms.subtract(a, b), terms.subtract(one.first, other.first)));
                    pair(&|a, b| terms.equal(terms.add(a, b), terms.add(one.first, other.first)));
                    pair(&|a, b| terms.equal(a, b));
                }
                (Role::Truth, Role::Truth) => {
                    pair(&|a, b| terms.equal(a, b));
                    pair(&|a, b| terms.unequal(a, b));
                }
                (Role::Mark(_), Role::Truth) => {
                    pair(&|mark, flag| terms.implies(mark, flag));
                    pair(&|mark, flag| terms.implies(mark, terms.not(flag)));
                }
                (Role::Truth, Role::Mark(_)) => {
                    pair(&|flag, mark| terms.implies(mark, flag));
                    pair(&|flag, mark| terms.implies(mark, terms.not(flag)));
                }
                (one, other) if one == other => pair(&|a, b| terms.equal(a, b)),
                _ => {}
            }
        }
    }
    guesses.retain(|guess| guess[1] != super::FALSE);
    guesses
}

/// Guesses that a place is a hole only while one of the comparisons that make it one is true, or false.
fn conditions_of_marks(terms: &Terms, each: &Loop, index: usize) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for mark in each.variables.iter().filter(|variable| matches!(variable.role, Role::Mark(_))).take(MOST_COMPARISONS) {
        let mut rounds = FxHashMap::from_iter(each.variables.iter().map(|it| (it.current, it.rounds())));
        let mut comparisons = Vec::new();
        // An inner loop's variables are new in each round, so nothing said of them carries over.
        let mut inner = FxHashSet::default();
        for term in terms.cone(&[mark.next]).into_iter().take_while(|_| terms.spend(1)) {
            let node = terms.node(term);
            let is_inner = matches!(node.op, Op::Variable(_, of_loop) if of_loop > Some(index));
            if is_inner || node.arguments.iter().any(|argument| inner.contains(argument)) {
                inner.insert(term);
            } else if node.arguments.iter().any(|argument| rounds.contains_key(argument)) {
                let in_round = |round: usize| {
                    let argument = |argument: &Term| rounds.get(argument).map_or(*argument, |rounds| rounds[round]);
                    terms.make(node.op.clone(), &node.arguments.iter().map(argument).collect::<Vec<_>>(), node.sort)
                };
                let substituted = [0, 1, 2].map(in_round);
                rounds.insert(term, substituted);
                if matches!(node.op, Op::Equal | Op::Less) {
                    comparisons.push(substituted);
                }
            }
        }
        for comparison in comparisons.into_iter().take(MOST_COMPARISONS) {
            let marks = rounds[&mark.current];
            guesses.push([0, 1, 2].map(|round| terms.implies(marks[round], comparison[round])));
            guesses.push([0, 1, 2].map(|round| terms.implies(marks[round], terms.not(comparison[round]))));
        }
    }
    guesses
}
