//! The points-to analysis of one function: the least fixpoint of its steps, ignoring their order.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{Expanded, Location, Locations, Object, Path, Pointer, Solution, Step};

/// How many addresses, or words of a set, the analysis may visit in one function. Past this, the function keeps its
/// copies, and calls of it are unknown.
const BUDGET: usize = 200_000_000;

/// A pointer to a field that lies deeper than this is taken to point anywhere inside the one above.
const DEEPEST_FIELD: usize = 6;

/// Many pointers of a function come to have the same large set, so work on sets of this size is memoised.
const LARGE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    Holds,
    Heirs,
}

struct Solver {
    solution: Solution,
    own_objects: usize,
    work: usize,
    has_grown: bool,
    /// The result of each path or load from a large set in this round. If one is out of date, another round follows.
    memo: FxHashMap<(Option<Path>, Locations), Locations>,
    /// The additions to each object of a large set that this round has made.
    added: FxHashSet<(Relation, Locations, Locations)>,
}

/// `None` if it takes more than the [`BUDGET`].
pub(crate) fn solve(expanded: &Expanded) -> Option<Solution> {
    let solution = Solution::empty(expanded.objects, expanded.pointers);
    let mut solver = Solver {
        solution,
        own_objects: expanded.own_objects,
        work: 0,
        has_grown: true,
        memo: FxHashMap::default(),
        added: FxHashSet::default(),
    };
    let mut goes_forward = true;
    while std::mem::take(&mut solver.has_grown) {
        solver.memo.clear();
        solver.added.clear();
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
        solver.close_escape_root(Object::WORLD);
        solver.close_escape_root(Object::UNSEEN);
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
        let object = solution.object(location);
        if object.is_escape_root() {
            reached.insert(world());
        } else {
            let new = solution.holds[object.index()].without(&reached);
            reached.add(&new);
            pending.extend(new.iter());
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
                let found = self.evaluate(from, Some(path));
                self.add_to_pointer(into, &found);
            }
            Step::Load { into, from } => {
                let found = self.evaluate(from, None);
                self.add_to_pointer(into, &found);
            }
            Step::Store { at, value } => self.add_to_each(at, self.solution.at(value).clone(), Relation::Holds),
            Step::Inherit { from, to } => {
                let heirs = self.evaluate(to, Some(Path::Inside));
                self.add_to_each(from, heirs, Relation::Heirs);
            }
            _ => {}
        }
    }

    fn add_to_pointer(&mut self, into: Pointer, found: &Locations) {
        self.work += found.words().len();
        self.has_grown |= self.solution.pointers[into.index()].add(found);
    }

    fn add_to_each(&mut self, at: Pointer, value: Locations, relation: Relation) {
        let targets = self.solution.at(at);
        self.work += targets.words().len() + value.words().len();
        if targets.len() >= LARGE && !self.added.insert((relation, targets.clone(), value.clone())) {
            return;
        }
        for object in Vec::from_iter(self.solution.objects(targets)) {
            let sets = match relation {
                Relation::Holds => &mut self.solution.holds,
                Relation::Heirs => &mut self.solution.heirs,
            };
            self.work += 1 + value.words().len();
            self.has_grown |= sets[object.index()].add(&value);
        }
    }

    /// Where `path` leads from a pointer. With no path, what is loaded through it.
    fn evaluate(&mut self, from: Pointer, path: Option<Path>) -> Locations {
        let start = self.solution.at(from);
        let key = (start.len() >= LARGE).then(|| (path, start.clone()));
        if let Some(known) = key.as_ref().and_then(|key| self.memo.get(key)) {
            self.work += start.words().len();
            return known.clone();
        }
        let found = match path {
            Some(path) => self.follow(from, path),
            None => self.load(from),
        };
        self.memo.extend(key.map(|key| (key, found.clone())));
        found
    }

    fn load(&mut self, from: Pointer) -> Locations {
        let mut found = Locations::default();
        for object in self.solution.objects(self.solution.at(from)) {
            let held = &self.solution.holds[object.index()];
            self.work += 1 + held.words().len();
            if object.is_escape_root() {
                found.insert(world());
            } else {
                found.add(held);
            }
        }
        found
    }

    fn follow(&mut self, from: Pointer, path: Path) -> Locations {
        let (solution, mut found) = (&mut self.solution, Locations::default());
        let start = solution.at(from).clone();
        if path == Path::Same {
            return start;
        } else if path == Path::Reach {
            found = reach(solution, &start);
            self.work +=
                solution.objects(&found).map(|object| 1 + solution.holds[object.index()].words().len()).sum::<usize>();
            return found;
        }
        for location in start.iter() {
            let (place, object) = (location.place(), solution.object(location));
            self.work += 1;
            match path {
                Path::Portion(field) if place == object.index() && place >= self.own_objects => {
                    found.insert(Location::inside(solution.add_field(place, field)));
                }
                Path::Field(field) | Path::Portion(field)
                    if location.is_exact() && solution.ancestry(place).count() <= DEEPEST_FIELD =>
                {
                    found.insert(Location::exactly(solution.add_field(place, field)));
                }
                Path::Field(_) | Path::Portion(_) => drop(found.insert(Location::inside(place))),
                _ => {
                    found.insert(Location::inside(if path == Path::Around { object.index() } else { place }));
                    if !object.is_escape_root() {
                        found.add(&solution.heirs[object.index()]);
                    }
                }
            }
        }
        found
    }

    /// An escape root reaches all that its objects hold or have become part of, and may store anything in them.
    fn close_escape_root(&mut self, root: Object) {
        let solution = &mut self.solution;
        let mut escaped = solution.holds[root.index()].clone();
        let mut pending = Vec::from_iter(escaped.iter());
        while let Some(location) = pending.pop() {
            let object = solution.object(location);
            if !object.is_escape_root() {
                self.has_grown |= solution.holds[object.index()].insert(world());
                for next in [&solution.holds[object.index()], &solution.heirs[object.index()]] {
                    let new = next.without(&escaped);
                    self.work += 1 + next.words().len();
                    escaped.add(&new);
                    pending.extend(new.iter());
                }
            }
        }
        self.has_grown |= solution.holds[root.index()].add(&escaped);
    }
}
