//! That a function can no longer reach an argument that it gives away, unless the parameter is listed as shared.

use sysm_facts::{Argument, Call, Certificate, Function, Locations, Program, Storage};

use super::claims::Claims;
use super::subject::{Subject, whole};
use super::timeline::{Event, Holes, Timeline};

/// The arguments of `call` whose callee counts on having them to itself.
fn given_away<'c>(program: &Program, certificate: &Certificate, call: &'c Call) -> Vec<(usize, &'c Argument)> {
    let Some(symbol) = program.callee(call.callee).and_then(|callee| callee.symbol()) else { return Vec::new() };
    let given = call.given().map(|(slot, argument)| (slot as usize, argument));
    let counts_on = |&(slot, argument): &(usize, &Argument)| {
        if argument.is_handed_over() {
            !certificate.shared.contains(&(symbol, slot))
        } else {
            certificate.given_up.contains(&(symbol, slot))
        }
    };
    given.filter(counts_on).collect()
}

/// The arguments of `call` whose callee counts on having no other pointer to them.
fn private<'c>(program: &Program, certificate: &Certificate, call: &'c Call) -> Vec<(usize, &'c Argument)> {
    let (callee, given) = (program.summarised_by(call.callee), call.given().map(|(slot, it)| (usize::from(slot), it)));
    given.filter(|&(slot, _)| callee.is_some_and(|callee| certificate.private.contains(&(callee, slot)))).collect()
}

pub(super) fn privacy_claims(subject: &Subject<'_>) -> Claims {
    let Subject { program, certificate, function, expanded, solution } = subject;
    let (mut claims, mut escapes) = (Claims::default(), None);
    for (index, call) in function.calls() {
        for (slot, argument) in private(program, certificate, call) {
            let escapes = escapes.get_or_insert_with(|| subject.escapes());
            claims.that(program.premises().is_closed && call.is_spelled);
            for location in solution.at(argument.at).iter() {
                let (object, own) =
                    (solution.object(location), Locations::from_iter([whole(solution.object(location))]));
                claims.disjoint(&own, &escapes.kept);
                claims.disjoint(&own, &escapes.given_to_unseen_code);
                claims.that(match function.storage(object) {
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
pub(super) fn shares_all(program: &Program, certificate: &Certificate, function: &Function) -> bool {
    let mut calls = function.calls();
    calls.all(|(_, it)| given_away(program, certificate, it).is_empty() && private(program, certificate, it).is_empty())
}

pub(super) fn claims(subject: &Subject<'_>) -> Claims {
    let Subject { program, certificate, function, expanded, solution } = subject;
    let (mut claims, mut timeline, mut holes) = (Claims::default(), Timeline::new(function), Holes::default());
    let (mut escapes, mut invalidated) = (None, Vec::new());
    for (index, call) in function.calls() {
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
                    program.premises().is_closed
                        && !program.has_unread_callers(function)
                        && certificate.given_up.contains(&(function.symbol, slot))
                };
                // A library may call back any number of times.
                claims.that(argument.is_handed_over() || call.is_spelled);
                match function.storage(object) {
                    Storage::Temporary if argument.is_handed_over() => {}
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
        expanded.by_op().for_each(|(op, step)| holes.follow(subject, &mut timeline, op, step));
        for (op, bit) in invalidated {
            timeline.add(op, Event::Invalidate, bit);
        }
        claims.that(timeline.misused(function).is_empty());
    }
    claims
}
