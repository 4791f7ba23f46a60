//! Whether one run of a block may replace another: the same effects, and no more cells copied.

use std::collections::BTreeSet;

use egg::Id;

use super::place::Place;
use super::run::{BlockRun, Condition, Step, Taken};
use super::values::ValueGraph;

/// The steps that a run has got past without a fault. All faults look alike, so their order doesn't matter.
type Passed = BTreeSet<(Id, Condition)>;

/// A site that is still a copy after ILCR.
struct Copy<'r, 'p> {
    site: &'r Taken<'p>,
    condition: Condition,
    passed: Passed,
}

#[derive(Default)]
struct Summary<'r, 'p> {
    /// What has been passed at each visible step, and at the end.
    effects: Vec<Passed>,
    copies: Vec<Copy<'r, 'p>>,
}

pub(super) fn may_replace<'p>(
    values: &mut ValueGraph<'p>,
    old: &BlockRun<'p>,
    new: &BlockRun<'p>,
    dead: &[Place<'p>],
) -> bool {
    let is_dead = |variable: &str| dead.iter().any(|place| place.root == variable && place.fields.is_empty());
    let leaves_the_same = old.variables.iter().filter(|(name, _)| !is_dead(name)).all(|&(name, value)| {
        let held = new.held_by(name, values);
        values.are_equal(value, held)
    });
    leaves_the_same
        && summarise(values, old, dead)
            .zip(summarise(values, new, dead))
            .is_some_and(|(old, new)| old.effects == new.effects && pays_for(values, &old.copies, &new.copies))
}

/// `None` if a move in the text is no longer a last use.
fn summarise<'r, 'p>(values: &ValueGraph<'p>, run: &'r BlockRun<'p>, dead: &[Place<'p>]) -> Option<Summary<'r, 'p>> {
    let (mut summary, mut passed) = (Summary::default(), Passed::new());
    for (index, &(ref step, condition)) in run.steps.iter().enumerate() {
        match *step {
            Step::Field(field) if !values.may_be_missing(field) || passed.contains(&(values.class(field), None)) => {}
            Step::Field(value) | Step::Primitive(value) => {
                passed.insert((values.class(value), condition));
            }
            Step::Visible(value) => {
                passed.insert((values.class(value), condition));
                summary.effects.push(passed.clone());
            }
            Step::Take(ref site) => match (site.is_moved, is_last_use(&site.place, &run.steps[index + 1..], dead)) {
                (true, false) => return None,
                (true, true) => {}
                (false, true) if !site.is_pinned => {}
                (false, _) => summary.copies.push(Copy { site, condition, passed: passed.clone() }),
            },
            Step::Read(_) | Step::Write(_) => {}
        }
    }
    summary.effects.push(passed);
    Some(summary)
}

/// What ILCR will find, seen from within the block.
fn is_last_use(place: &Place<'_>, later: &[(Step<'_>, Condition)], dead: &[Place<'_>]) -> bool {
    let next = later.iter().find_map(|(step, _)| match step {
        Step::Read(other) | Step::Take(Taken { place: other, .. }) if other.overlaps(place) => Some(false),
        Step::Write(other) if other.overlaps(place) => Some(other.covers(place)),
        _ => None,
    });
    next.unwrap_or_else(|| dead.iter().any(|gone| gone.covers(place)))
}

/// Whether each new copy has cells of its own within an old copy that is made whenever it is.
fn pays_for(values: &ValueGraph<'_>, old: &[Copy<'_, '_>], new: &[Copy<'_, '_>]) -> bool {
    let mut spent: Vec<Vec<&[&str]>> = vec![Vec::new(); old.len()];
    new.iter().all(|new| {
        let share_of = |(index, old): (usize, &Copy<'_, '_>)| {
            let whole = values.class(*old.site.path.last()?);
            let depth = new.site.path.iter().rposition(|&value| values.class(value) == whole)?;
            let share = &new.site.place.fields[depth..];
            let is_free = spent[index].iter().all(|other| !other.starts_with(share) && !share.starts_with(other));
            let is_made =
                old.passed.is_subset(&new.passed) && old.condition.is_none_or(|_| old.condition == new.condition);
            (is_free && is_made).then_some((index, share))
        };
        let Some((index, share)) = old.iter().enumerate().find_map(share_of) else { return false };
        spent[index].push(share);
        true
    })
}
