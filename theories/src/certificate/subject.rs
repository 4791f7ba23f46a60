//! One function, and what follows from its closed solution about who can reach an object.

use sysm_facts::{Certificate, Expanded, Function, Location, Locations, Object, Pointer, Program, Solution, Storage};

/// One function, and what is claimed of it.
pub(super) struct Subject<'c> {
    pub program: &'c Program,
    pub certificate: &'c Certificate,
    pub function: &'c Function,
    pub expanded: Expanded,
    pub solution: &'c Solution,
}

/// The objects that other code can reach, or reach parts of, each by the address of its inside.
pub(super) struct Escapes {
    pub kept: Locations,
    /// Those that were only given to code that couldn't be read.
    pub given_to_unseen_code: Locations,
}

pub(super) fn whole(object: Object) -> Location {
    Location::inside(object.index())
}

impl Subject<'_> {
    pub(super) fn objects_at(&self, at: Pointer) -> impl Iterator<Item = Object> + Clone {
        self.solution.objects(self.solution.at(at))
    }

    pub(super) fn escapes(&self) -> Escapes {
        let Subject { program, function, solution, .. } = self;
        let outside = (0..function.objects.len() as u32)
            .map(Object)
            .filter(|&object| function.storage(object) == Storage::Outside);
        let heirs = outside
            .clone()
            .filter(|&object| object != Object::UNSEEN)
            .flat_map(|object| solution.objects(&solution.heirs[object.index()]))
            .filter(|heir| program.has_followed_parts(solution.type_of(function, heir.index())));

        let mut held = solution.held_by(outside.filter(|&object| object != Object::UNSEEN));
        for (object, floor) in (0..).map(Object).zip(&function.objects).filter_map(|(at, each)| Some((at, each.floor?)))
        {
            held.extend(solution.held_by((0..floor.0).map(Object)).take(&object));
        }
        let given_to_unseen_code = solution.objects(&solution.holds[Object::UNSEEN.index()]);
        Escapes {
            kept: held.into_iter().chain(heirs).map(whole).collect(),
            given_to_unseen_code: given_to_unseen_code.map(whole).collect(),
        }
    }

    /// Whether `object` is a shared parameter, or has parts of one. With `has_faulty_callers`, each counts as shared.
    pub(super) fn is_shared(&self, object: Object, has_faulty_callers: bool) -> bool {
        let Subject { program, certificate, function, solution, .. } = self;
        (0..function.slots).any(|slot| {
            let parameter = Object::of_slot(slot)[0];
            let is_heir = solution.objects(&solution.heirs[parameter.index()]).any(|heir| heir == object);
            (parameter == object || is_heir)
                && (has_faulty_callers
                    || program.is_shared_with_unread_callers(function, slot)
                    || certificate.shared.contains(&(function.symbol, slot)))
        })
    }

    /// Whether looking at these addresses could tell an object from its copy. Two within one object can't.
    pub(super) fn observes_identity(&self, at: Pointer, against: Option<Pointer>) -> bool {
        let Some(against) = against else { return true };
        let mut objects = self.objects_at(at).chain(self.objects_at(against));
        objects.next().is_some_and(|first| !self.function.is_single(first) || objects.any(|other| other != first))
    }
}
