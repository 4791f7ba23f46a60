//! One function with its solution.

use sysm_facts::{Certificate, Expanded, Function, FunctionId, Location, Locations, Object, Program, Solution};

use crate::solve::reach;

pub(crate) struct Solved<'a> {
    pub program: &'a Program,
    pub certificate: &'a Certificate,
    pub function: &'a Function,
    pub expanded: Expanded,
    pub solution: &'a Solution,
}

impl<'a> Solved<'a> {
    /// `None` if it is too large to solve.
    pub fn of(program: &'a Program, certificate: &'a Certificate, id: FunctionId) -> Option<Self> {
        let (expanded, solution) = certificate.solved(program, id)?;
        let fits = (expanded.pointers, expanded.objects) == (solution.pointers.len(), solution.holds.len());
        fits.then_some(Solved { program, certificate, function: program.function(id), expanded, solution })
    }

    /// Whether `object` may have taken over parts of `older`.
    pub fn is_heir(&self, object: Object, older: Object) -> bool {
        self.solution.objects(&self.solution.heirs[older.index()]).any(|heir| heir == object)
    }

    /// The slots of the parameters that `object` is, or has taken over parts of.
    pub fn parameters_within(&self, object: Object) -> impl Iterator<Item = usize> {
        (0..self.function.slots).filter(move |&slot| {
            let parameter = Object::of_slot(slot)[0];
            parameter == object || self.is_heir(object, parameter)
        })
    }

    /// Whether a caller can still reach `object`, through one of those.
    pub fn is_shared(&self, object: Object) -> bool {
        self.parameters_within(object).any(|slot| self.certificate.shared.contains(&(self.function.symbol, slot)))
    }

    /// Whether one of `locations` overlaps `place`.
    pub fn meets(&self, locations: &Locations, place: usize) -> bool {
        locations.iter().any(|location| self.solution.overlap(location.place(), place))
    }

    /// Whether the pointers in the object at `location` lead back to it.
    pub fn leads_to_itself(&self, location: Location) -> bool {
        let held = &self.solution.holds[self.solution.object(location).index()];
        self.meets(&reach(self.solution, held), location.place())
    }

    /// Every address that overlaps one of `locations`.
    pub fn overlapping(&self, locations: &Locations) -> Locations {
        let (solution, addresses) = (self.solution, |place| [Location::exactly(place), Location::inside(place)]);
        let is_named = |place| addresses(place).into_iter().any(|address| locations.contains(address));
        let around = locations.iter().flat_map(|location| solution.ancestry(location.place()));
        let fields = solution.holds.len()..solution.places().len();
        around.chain(fields.filter(|&field| solution.ancestry(field).any(is_named))).flat_map(addresses).collect()
    }
}
