//! The least solution of one function's steps.

use sysm_facts::{Expanded, Location, Locations, Object, Path, Pointer, Solution, Step};

/// How many addresses the analysis may visit in one function. Past this, the function keeps its copies, and
/// calls of it are unknown.
pub const BUDGET: usize = 200_000_000;

/// A pointer to a field that lies deeper than this is taken to point anywhere inside the one above.
const DEEPEST_FIELD: usize = 6;

struct Solver {
    solution: Solution,
    work: usize,
    has_grown: bool,
}

/// `None` if it takes more than the [`BUDGET`].
pub(crate) fn solve(expanded: &Expanded) -> Option<Solution> {
    let mut solver =
        Solver { solution: Solution::empty(expanded.objects, expanded.pointers), work: 0, has_grown: true };
    let mut goes_forward = true;
    while std::mem::take(&mut solver.has_grown) {
        // A statement's own steps are in order, so a backward round goes by runs that end in a store.
        let mut runs: Vec<&[Step]> =
            expanded.steps.split_inclusive(|step| matches!(step, Step::Store { .. })).collect();
        if !goes_forward {
            runs.reverse();
        }
        for &step in runs.into_iter().flatten() {
            solver.apply(step);
            if solver.work > BUDGET {
                return None;
            }
        }
        solver.close_keeper(Object::WORLD);
        solver.close_keeper(Object::UNSEEN);
        goes_forward = !goes_forward;
    }
    Some(solver.solution)
}

fn world() -> Location {
    Location::inside(Object::WORLD.index())
}

/// `start`, and all that the pointers stored there lead to.
pub(crate) fn reach(solution: &Solution, start: &Locations) -> Locations {
    let (mut reached, mut pending) = (start.clone(), Vec::from_iter(start.iter()));
    while let Some(location) = pending.pop() {
        match solution.object(location) {
            keeper if keeper.is_keeper() => drop(reached.insert(world())),
            object => pending.extend(solution.holds[object.index()].iter().filter(|&next| reached.insert(next))),
        }
    }
    reached
}

impl Solver {
    fn apply(&mut self, step: Step) {
        self.work += 1;
        match step {
            Step::Borrow { into, object } => {
                self.has_grown |= self.solution.pointers[into.index()].insert(Location::exactly(object.index()));
            }
            Step::Flow { into, from, path } => {
                let found = self.follow(from, path);
                self.give(into, &found);
            }
            Step::Load { into, from } => {
                let mut found = Locations::default();
                for object in self.solution.objects(self.solution.at(from)) {
                    let held = &self.solution.holds[object.index()];
                    self.work += 1 + held.words().len();
                    let _ = if object.is_keeper() { found.insert(world()) } else { found.add(held) };
                }
                self.give(into, &found);
            }
            Step::Store { at, value } => {
                let value = self.solution.at(value).clone();
                self.add_to_each(at, &value, |solution| &mut solution.holds);
            }
            Step::Inherit { from, to } => {
                let heirs = self.follow(to, Path::Inside);
                self.add_to_each(from, &heirs, |solution| &mut solution.heirs);
            }
            _ => {}
        }
    }

    fn give(&mut self, into: Pointer, found: &Locations) {
        self.work += found.words().len();
        self.has_grown |= self.solution.pointers[into.index()].add(found);
    }

    fn add_to_each(&mut self, at: Pointer, value: &Locations, sets: fn(&mut Solution) -> &mut Vec<Locations>) {
        for object in Vec::from_iter(self.solution.objects(self.solution.at(at))) {
            self.work += 1 + value.words().len();
            self.has_grown |= sets(&mut self.solution)[object.index()].add(value);
        }
    }

    fn follow(&mut self, from: Pointer, path: Path) -> Locations {
        let (solution, mut found) = (&mut self.solution, Locations::default());
        let start = solution.at(from).clone();
        if path == Path::Same {
            return start;
        } else if path == Path::Reach {
            found = reach(solution, &start);
            self.work += solution.objects(&found).map(|object| 1 + solution.holds[object.index()].len()).sum::<usize>();
            return found;
        }
        for location in start.iter() {
            let (place, object) = (location.place(), solution.object(location));
            self.work += 1;
            match path {
                Path::Field(field) if location.is_exact() && solution.ancestry(place).count() <= DEEPEST_FIELD => {
                    found.insert(Location::exactly(solution.add_field(place, field)));
                }
                Path::Field(_) => drop(found.insert(Location::inside(place))),
                _ => {
                    found.insert(Location::inside(if path == Path::Around { object.index() } else { place }));
                    if !object.is_keeper() {
                        found.add(&solution.heirs[object.index()]);
                    }
                }
            }
        }
        found
    }

    /// A keeper reaches all that its objects hold or have become part of, and may store anything in them.
    fn close_keeper(&mut self, keeper: Object) {
        let solution = &mut self.solution;
        let mut kept = solution.holds[keeper.index()].clone();
        let mut pending = Vec::from_iter(kept.iter());
        while let Some(location) = pending.pop() {
            let object = solution.object(location);
            if !object.is_keeper() {
                self.has_grown |= solution.holds[object.index()].insert(world());
                let next = solution.holds[object.index()].iter().chain(solution.heirs[object.index()].iter());
                pending.extend(next.inspect(|_| self.work += 1).filter(|&next| kept.insert(next)));
            }
        }
        self.has_grown |= solution.holds[keeper.index()].add(&kept);
    }
}
