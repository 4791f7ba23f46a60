//! What rules a move out, wherever the uses of its source are.

use sysm_facts::{Certificate, Expanded, Location, Object, Op, Path, Pointer, Reason, SiteId, Step, Storage};

use crate::callers::parameters_within;
use crate::exposure::Exposure;
use crate::{Obstacle, Solved};

/// The more final of the two.
pub(crate) fn most_final(one: Option<Obstacle>, other: Option<Obstacle>) -> Option<Obstacle> {
    let reason = Reason::most_final(one.as_ref().map(|one| one.reason), other.as_ref().or(one.as_ref())?.reason);
    [one, other].into_iter().flatten().find(|obstacle| obstacle.reason == reason)
}

/// Whether a caller can still reach `object`, through a parameter that it is or has taken parts of.
pub(crate) fn is_shared(solved: &Solved<'_>, certificate: &Certificate, object: Object) -> bool {
    parameters_within(solved, object)
        .into_iter()
        .any(|slot| certificate.shared.contains(&(solved.function.symbol, slot)))
}

pub(crate) fn to_move(
    solved: &Solved<'_>,
    exposure: &Exposure<'_>,
    certificate: &Certificate,
    op: usize,
    (site, from, to): (SiteId, Pointer, Pointer),
) -> Option<Obstacle> {
    let Solved { program, function, solution, .. } = solved;
    let own = program.obstacle(&function.sites[site.index()]).map(Obstacle::from);
    if own.as_ref().is_some_and(|own| !own.reason.is_doubt() && own.reason != Reason::Release) {
        return own;
    }
    let is_owned = |source: &Location| {
        let storage = Expanded::storage(function, solution.object(*source));
        source.is_exact() && matches!(storage, Storage::Local | Storage::Given | Storage::Offered)
    };
    let Some(source) = solution.at(from).only().filter(is_owned) else { return Some(Reason::NotOwned.into()) };
    let object = solution.object(source);
    let overlaps = solution.at(to).iter().any(|target| solution.overlap(target.place(), source.place()));
    let found = [
        overlaps.then(|| Reason::Overlap.into()),
        exposure.obstacle(object),
        is_shared(solved, certificate, object).then(|| Reason::CallerReads.into()),
        use_of_old_target(solved, op, to),
    ];
    found.into_iter().fold(own, most_final)
}

/// An assignment of a copy may keep the target's room, and a move never does. So a pointer that was taken into the
/// target before it, and is used after it, keeps the copy.
fn use_of_old_target(solved: &Solved<'_>, op: usize, to: Pointer) -> Option<Obstacle> {
    let Solved { function, solution, expanded, .. } = solved;
    let is_local = |target: &Location| {
        target.is_exact() && Expanded::storage(function, solution.object(*target)) != Storage::Temporary
    };
    let target = solution.at(to).only().filter(is_local)?;
    let is_into_target = |at: Pointer| {
        let is_part =
            |part: Location| !part.is_exact() && solution.ancestry(part.place()).any(|at| at == target.place());
        solution.at(at).iter().any(is_part)
    };
    let (before, after) = (expanded.of_ops(0..op as u32), op + 1..function.ops.len());
    let mut stale = vec![false; expanded.pointers];
    let mut holders = Vec::new();
    for &step in before {
        match step {
            Step::Flow { into, .. } | Step::Load { into, .. } => stale[into.index()] = is_into_target(into),
            Step::Store { at, value } if is_into_target(value) => holders.extend(solution.objects(solution.at(at))),
            _ => {}
        }
    }
    holders.retain(|&holder| Expanded::storage(function, holder) == Storage::Local);
    for later in after {
        for &step in expanded.of_op(later) {
            let is_held = |from: Pointer| solution.objects(solution.at(from)).any(|object| holders.contains(&object));
            match step {
                Step::Load { into, from } | Step::Flow { into, from, path: Path::Reach } if is_held(from) => {
                    stale[into.index()] = true
                }
                Step::Flow { into, from, .. } => stale[into.index()] |= stale[from.index()],
                Step::Read { at, .. }
                    if stale[at.index()] && is_into_target(at) && !is_same_statement(solved, op, later) =>
                {
                    return Some(Obstacle { reason: Reason::TargetInUse, chain: vec![function.ops[later].1] });
                }
                _ => {}
            }
        }
    }
    None
}

fn is_same_statement(solved: &Solved<'_>, one: usize, other: usize) -> bool {
    let statement = |op: usize| solved.function.statements.partition_point(|&(first, _)| first as usize <= op);
    statement(one) == statement(other) && !matches!(solved.function.ops[other].0, Op::Unknown { .. })
}
