//! What rules a move out, wherever the uses of its source are.

use sysm_base::Reason;
use sysm_facts::{Location, Object, Op, Place, Pointer, Share, Site, SiteId, Storage, Table};

use crate::analysis::Derived;
use crate::exposure::Exposure;
use crate::later::{look_after, reaches_before_refill, use_after};
use crate::obstacle::{Obstacle, strongest_obstacle};
use crate::solved::Solved;
use crate::target::use_of_old_target;

/// The one variable or field that `at` points to. ILCR follows the uses of such a source.
pub(crate) fn named_place(Solved { function, solution, .. }: &Solved<'_>, at: Pointer) -> Option<usize> {
    let is_named = |place: &usize| match solution.places()[*place] {
        Place { object: Object::WORLD, parent, .. } => parent.is_some(),
        Place { object, .. } => function.objects.get(object.index()).is_some_and(|each| !each.name.is_empty()),
    };
    solution.at(at).only().filter(|only| only.is_exact()).map(Location::place).filter(is_named)
}

/// The source of a site that is refilled before anything can look at it, if other code can reach that source.
pub(crate) fn exposed_source(solved: &Solved<'_>, site: &Site, from: Pointer) -> Option<Location> {
    let is_exposed = |source: &Location| {
        let object = solved.solution.object(*source);
        solved.function.storage(object) == Storage::Outside || solved.is_shared(object)
    };
    let is_one = |source: &Location| {
        let object = solved.solution.object(*source);
        (object == Object::WORLD && !solved.solution.may_be_escaped(*source))
            || solved.function.slot_of(object).is_some()
    };
    if !site.is_refilled_unobserved {
        return None;
    }
    solved.solution.at(from).only().filter(|source| is_one(source) && is_exposed(source))
}

pub(crate) fn to_move(
    derived: &Derived,
    solved: &Solved<'_>,
    exposure: &Exposure<'_>,
    op: usize,
    (site, from, to): (SiteId, Pointer, Pointer),
) -> Option<Obstacle> {
    let Solved { program, function, solution, .. } = solved;
    let site = &function.sites[site.index()];
    let (sources, exposed) = (solution.sources(function, from), exposed_source(solved, site, from).is_some());
    let is_owned = |&source: &Location| solution.is_owned(function, solution.object(source));
    if !exposed && (sources.is_empty() || !sources.iter().all(is_owned)) {
        return Some(Reason::NotOwned.into());
    }
    let bars = sources.iter().flat_map(|&source| solution.bars((program, function, &solved.expanded), site, source));
    let mut found = Vec::from_iter(program.obstacles(site).chain(bars).map(Obstacle::from));
    if found.iter().any(|own| !own.reason.is_doubt()) {
        return strongest_obstacle(program, site, found);
    }
    let (is_named, is_alone) = (named_place(solved, from).is_some(), sources.len() == 1);
    let used_again = |later: usize| Obstacle::new(Reason::UsedAgain, vec![function.ops[later].1]);
    for &source in &sources {
        let overlaps = |target: Location| {
            solution.overlap(target.place(), source.place())
                || (exposed && solution.may_alias(program, function, source.place(), target.place()))
        };
        if solution.at(to).iter().any(overlaps) {
            found.push(Reason::Overlap.into());
        }
        if !is_named {
            found.extend(look_after(solved, op, source.place(), exposed).map(used_again));
        }
        if !exposed {
            found.extend(other_names(derived, solved, exposure, (op, site), source, is_alone));
        }
        let is_container = program.has_stable_parts(solution.type_of(function, source.place()));
        found.extend(use_of_old_target(solved, op, to, is_container));
        found.extend(site.share.and_then(|share| match is_alone {
            true => earlier_release(derived, solved, (op, source.place(), share)),
            false => Some(Reason::Release.into()),
        }));
    }
    let strongest = strongest_obstacle(program, site, found)?;
    // These doubts are so common that they would hide the plain reason, which no acceptance overcomes.
    let is_common = matches!(strongest.reason, Reason::MayEscape | Reason::UnreadCaller | Reason::Reserved)
        && !strongest.is_accepted;
    let later_use = sources.iter().filter(|_| is_common).find_map(|source| use_after(solved, op, source.place()));
    Some(later_use.map_or(strongest, used_again))
}

/// The ways in which other code has a pointer to `source`, unless none of that code runs before the source ends.
fn other_names(
    derived: &Derived,
    solved: &Solved<'_>,
    exposure: &Exposure<'_>,
    (op, site): (usize, &Site),
    source: Location,
    is_alone: bool,
) -> Vec<Obstacle> {
    let Solved { program, function, solution, expanded, .. } = solved;
    let (object, sharing) = (solution.object(source), &derived.sharing);
    let mut found = Vec::from_iter(exposure.obstacle(object));
    if solved.is_shared(object) {
        let is_among = |parameters: &Table<_>| {
            solved.parameters_within(object).any(|slot| parameters.contains(&(function.symbol, slot)))
        };
        found.push(Obstacle::from(match function.storage(object) {
            Storage::Offered if !is_among(&sharing.reused) => Reason::MovedFromState,
            Storage::Given | Storage::Local if !is_among(&sharing.reached) => Reason::UnreadCaller,
            _ => Reason::CallerReads,
        }));
    }
    let is_returned = solved.is_heir(object, Object::UNSEEN);
    if is_returned || !found.is_empty() {
        let observers = solution.observers((program, function, expanded), site, object).filter(|_| is_alone);
        let is_observed = |spared: Option<usize>| {
            observers.as_ref().is_none_or(|observers| {
                let observes = |later, _| Some(later) != spared && observers.binary_search(&later).is_ok();
                reaches_before_refill(solved, op, source.place(), &observes).is_some()
            })
        };
        if !is_observed(None) {
            // Most compilers keep a parameter until the end of the caller's statement, so a pointer into it works there.
            found.retain(|it| {
                it.reason != Reason::UnreadCaller
                    && (it.reason == Reason::CallerReads || function.slot_of(object).is_some())
            });
        } else if is_returned && is_observed(receiving_call(solved, op)) {
            found.push(Reason::MayEscape.into());
        }
    }
    // An element stands apart from its container here, though its address leads to the others.
    if function.objects.get(object.index()).is_some_and(|it| it.floor.is_some())
        && solution.is_stepped_from(expanded, object)
    {
        found.push(Reason::Neighbours.into());
    }
    // So does a result that points into it.
    if function.slot_of(object).is_some() && solution.held_by([Object::of_slot(0)[0]]).contains(&object) {
        found.push(Reason::Escaped.into());
    }
    found
}

/// The call that gets the copy at `op` as an argument.
fn receiving_call(Solved { function, .. }: &Solved<'_>, op: usize) -> Option<usize> {
    let Op::Copy { to, .. } = function.ops[op].0 else { return None };
    let receives =
        |later: &usize| matches!(&function.ops[*later].0, Op::Call(call) if call.given().any(|(_, it)| it.at == to));
    (op + 1..function.ops.len()).find(receives)
}

fn earlier_release(derived: &Derived, solved: &Solved<'_>, copy: (usize, usize, Share)) -> Option<Obstacle> {
    let (Solved { program, function, solution, expanded, .. }, (op, source, _)) = (solved, copy);
    let witnesses = derived.ownership.witnesses((program, solved.certificate), (function, expanded, solution), copy);
    let mut chain = Vec::new();
    for ops in [witnesses.of_pointers, witnesses.of_cover].into_iter().flatten() {
        let first = reaches_before_refill(solved, op, source, &|later, _| ops.binary_search(&later).is_ok())?;
        chain = vec![function.ops[first].1];
    }
    Some(Obstacle::new(Reason::Release, chain))
}
