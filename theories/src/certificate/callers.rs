//! That a function can no longer reach an argument that it gives away, unless the parameter is listed as shared.

use sysm_facts::{Argument, Call, Certificate, Function, Locations, Op, Passing, Program, Storage};

use super::Subject;
use super::claims::Claims;
use super::paths::{Event, Holes, Timeline};
use super::reach::whole;

/// The arguments of `call` whose callee counts on having them to itself.
fn given_away<'c>(program: &Program, certificate: &Certificate, call: &'c Call) -> Vec<(usize, &'c Argument)> {
    let Some(symbol) = program.callee(call.callee).and_then(|callee| callee.symbol()) else { return Vec::new() };
    let given = call.given().map(|(slot, argument)| (slot as usize, argument));
    let counts_on = |&(slot, argument): &(usize, &Argument)| {
        if is_handed_over(argument) {
            !certificate.shared.contains(&(symbol, slot))
        } else {
            certificate.given_up.contains(&(symbol, slot))
        }
    };
    given.filter(counts_on).collect()
}

fn is_handed_over(argument: &Argument) -> bool {
    matches!(argument.passing, Passing::Given | Passing::Offered)
}

/// The arguments of `call` whose callee counts on having no other pointer to them.
fn private<'c>(program: &Program, certificate: &Certificate, call: &'c Call) -> Vec<(usize, &'c Argument)> {
    let (callee, given) = (program.summarised_by(call.callee), call.given().map(|(slot, it)| (usize::from(slot), it)));
    given.filter(|&(slot, _)| callee.is_some_and(|callee| certificate.private.contains(&(callee, slot)))).collect()
}

pub(super) fn privacy_claims(subject: &Subject<'_>) -> Claims {
    let Subject { program, certificate, function, expanded, solution } = subject;
    let (mut claims, mut escapes) = (Claims::default(), None);
    for (index, (op, _)) in function.ops.iter().enumerate() {
        let Op::Call(call) = op else { continue };
        for (slot, argument) in private(program, certificate, call) {
            let escapes = escapes.get_or_insert_with(|| subject.escapes());
            claims.that(program.is_closed && call.is_spelled);
            for location in solution.at(argument.at).iter() {
                let (object, own) =
                    (solution.object(location), Locations::from_iter([whole(solution.object(location))]));
                claims.disjoint(&own, &escapes.kept);
                claims.disjoint(&own, &escapes.given_to_unseen_code);
                claims.that(match subject.storage(object) {
                    Storage::Local | Storage::Temporary | Storage::Given => !subject.is_shared(object, false),
                    storage => {
                        storage == Storage::Outside
                            && !program.has_unread_callers(function)
                            && certificate.is_private(function, object)
                    }
                });
                let others =
                    call.given().map(|(other, given)| (usize::from(other), given)).filter(|&(other, _)| other != slot);
                let others =
                    others.map(|(other, given)| solution.at(expanded.reaches(index)[other].unwrap_or(given.at)));
                let holders =
                    solution.held_by([object]).into_iter().chain([object]).filter(|holder| !holder.is_escape_root());
                for reached in others.chain(holders.map(|holder| &solution.holds[holder.index()])) {
                    claims.that(reached.iter().all(|other| !solution.overlap(other.place(), location.place())));
                }
            }
        }
    }
    claims
}

/// A function with no solution may keep a pointer to anything, so none of its arguments may count as unshared.
pub(super) fn shares_all<'f>(
    program: &Program,
    certificate: &Certificate,
    function: &'f Function,
) -> Result<(), String> {
    let promises =
        |call| !given_away(program, certificate, call).is_empty() || !private(program, certificate, call).is_empty();
    let gives_away = |op: &'f Op| matches!(op, Op::Call(call) if promises(call));
    if function.ops.iter().any(|(op, _)| gives_away(op)) {
        Err(format!("`{}` has no solution, and gives an argument away", function.name))
    } else {
        Ok(())
    }
}

pub(super) fn claims(subject: &Subject<'_>) -> Claims {
    let Subject { program, certificate, function, expanded, solution } = subject;
    let (mut claims, mut timeline, mut holes) = (Claims::default(), Timeline::new(function), Holes::default());
    let (mut escapes, mut invalidated) = (None, Vec::new());
    for (index, (op, _)) in function.ops.iter().enumerate() {
        let Op::Call(call) = op else { continue };
        for (slot, argument) in given_away(program, certificate, call) {
            if solution.is_untouched((program, function), argument) {
                continue;
            }
            let escapes = escapes.get_or_insert_with(|| subject.escapes());
            for location in solution.at(argument.at).iter() {
                let object = solution.object(location);
                let own = Locations::from_iter([whole(object)]);
                claims.disjoint(&own, &escapes.kept);
                claims.disjoint(&own, &escapes.given_to_unseen_code);
                claims.that(!subject.is_shared(object, false));
                let others = expanded.reaches(index).iter().enumerate().filter(|&(other, _)| other != slot);
                let others = others.filter_map(|(_, &reached)| reached).map(|reached| solution.at(reached));
                let holders =
                    solution.held_by([object]).into_iter().chain([object]).filter(|holder| !holder.is_escape_root());
                for reached in others.chain(holders.map(|holder| &solution.holds[holder.index()])) {
                    claims.that(reached.iter().all(|other| !solution.overlap(other.place(), location.place())));
                }
                let is_given_up = |slot| {
                    program.is_closed
                        && !program.has_unread_callers(function)
                        && certificate.given_up.contains(&(function.symbol, slot))
                };
                // A library may call back any number of times.
                claims.that(is_handed_over(argument) || call.is_spelled);
                match subject.storage(object) {
                    Storage::Temporary if is_handed_over(argument) => {}
                    Storage::Outside if !function.slot_of(object).is_some_and(is_given_up) => claims.that(false),
                    Storage::Local | Storage::Temporary | Storage::Given | Storage::Offered | Storage::Outside => {
                        invalidated
                            .extend(holes.add(subject, &mut timeline, location).into_iter().map(|bit| (index, bit)));
                    }
                    _ => claims.that(false),
                }
            }
        }
    }
    if !invalidated.is_empty() {
        for op in 0..function.ops.len() {
            expanded.of_op(op).iter().for_each(|&step| holes.follow(subject, &mut timeline, op, step));
        }
        for (op, bit) in invalidated {
            timeline.add(op, Event::Invalidate, bit);
        }
        claims.that(timeline.misused(function).is_empty());
    }
    claims
}
