//! That a solution is closed under every step.

use std::mem::discriminant;

use rustc_hash::FxHashSet;
use sysm_facts::{Location, Locations, Object, Path, Step};

use super::claims::Claims;
use super::subject::Subject;

/// Whether every index in the solution has something to name.
pub(super) fn is_well_formed(Subject { expanded, solution, function, .. }: &Subject<'_>) -> bool {
    let places = solution.places();
    let fits = |(index, place): (usize, &sysm_facts::Place)| match place.parent {
        None => index < expanded.objects,
        Some((_, field)) => index >= expanded.objects && field.index() < function.fields.len(),
    };
    let mut sets = solution.pointers.iter().chain(&solution.holds).chain(&solution.heirs);
    solution.pointers.len() == expanded.pointers
        && [solution.holds.len(), solution.heirs.len()] == [expanded.objects; 2]
        && places.len() >= expanded.objects
        && places.iter().enumerate().all(fits)
        && sets.all(|set| set.last().is_none_or(|last| last.place() < places.len()))
}

pub(super) fn claims(subject: &Subject<'_>) -> Claims {
    let (solution, mut claims) = (subject.solution, Claims::default());
    let world = Location::inside(Object::WORLD.index());
    // Whatever is loaded from an escape root has itself escaped, and the world stands for all of that.
    let loaded = |claims: &mut Claims, from: &Locations, into: &Locations| {
        for object in solution.objects(from) {
            if object.is_escape_root() {
                claims.member(world, into)
            } else {
                claims.subset(&solution.holds[object.index()], into)
            }
        }
    };
    let inside = |claims: &mut Claims, from: &Locations, is_around: bool, into: &Locations| {
        for (location, object) in from.iter().zip(solution.objects(from)) {
            claims.member(Location::inside(if is_around { object.index() } else { location.place() }), into);
            if !object.is_escape_root() {
                claims.subset(&solution.heirs[object.index()], into);
            }
        }
    };
    let mut seen = FxHashSet::default();
    for &step in &subject.expanded.steps {
        // Many pointers have equal sets, and the same kind of step between equal sets claims the same.
        let mut is_repeat =
            |one, other, path| !seen.insert((discriminant(&step), path, solution.at(one), solution.at(other)));
        match step {
            Step::Flow { into, from, path } if is_repeat(into, from, Some(path)) => {}
            Step::Load { into, from } if is_repeat(into, from, None) => {}
            Step::Store { at, value } if is_repeat(at, value, None) => {}
            Step::Inherit { from, to } if is_repeat(from, to, None) => {}
            Step::Borrow { into, object } => claims.member(Location::exactly(object.index()), solution.at(into)),
            Step::Flow { into, from, path } => {
                let (into, from) = (solution.at(into), solution.at(from));
                match path {
                    Path::Same => claims.subset(from, into),
                    Path::Field(field) | Path::Portion(field) => {
                        let made = subject.expanded.own_objects..subject.expanded.objects;
                        for location in from.iter() {
                            let target = match solution.field(location.place(), field) {
                                Some(place) if location.is_exact() => Location::exactly(place),
                                Some(place) if path == Path::Portion(field) && made.contains(&location.place()) => {
                                    Location::inside(place)
                                }
                                _ => Location::inside(location.place()),
                            };
                            claims.member(target, into);
                        }
                    }
                    Path::Inside | Path::Around => inside(&mut claims, from, path == Path::Around, into),
                    Path::Reach => {
                        claims.subset(from, into);
                        loaded(&mut claims, into, into);
                    }
                }
            }
            Step::Load { into, from } => loaded(&mut claims, solution.at(from), solution.at(into)),
            Step::Store { at, value } => {
                for object in solution.objects(solution.at(at)) {
                    claims.subset(solution.at(value), &solution.holds[object.index()]);
                }
            }
            Step::Inherit { from, to } => {
                for object in solution.objects(solution.at(from)) {
                    inside(&mut claims, solution.at(to), false, &solution.heirs[object.index()]);
                }
            }
            Step::Read { .. } | Step::End { .. } | Step::Change { .. } | Step::Refill { .. } => {}
            Step::Copy { .. } | Step::Alias { .. } | Step::Identify { .. } => {}
        }
    }
    for kept in [Object::WORLD, Object::UNSEEN].map(|root| &solution.holds[root.index()]) {
        for object in solution.objects(kept).filter(|object| !object.is_escape_root()) {
            claims.subset(&solution.holds[object.index()], kept);
            claims.subset(&solution.heirs[object.index()], kept);
            claims.member(world, &solution.holds[object.index()]);
        }
    }
    claims
}
