//! What a solved function does, as its callers see it.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{
    Effect, Expanded, Function, Level, Location, Locations, Node, Object, Path, Pointer, Solution, Step, Summary,
};

use crate::solve::reach;

/// A summary that would write more types than this at one node writes any type there.
const MOST_WRITTEN_TYPES: usize = 12;

pub(crate) fn summarise(function: &Function, expanded: &Expanded, solution: &Solution) -> Summary {
    let objects = || (0..expanded.objects as u32).map(Object);
    let arguments = objects().filter(|&object| !object.is_escape_root() && function.node(object).is_some());
    let visible = reach(solution, &arguments.map(|object| Location::inside(object.index())).collect());
    let visible: FxHashSet<Object> = solution.objects(&visible).chain([Object::WORLD, Object::UNSEEN]).collect();
    let node = |location: Location| {
        let object = solution.object(location);
        match function.node(object) {
            Some(Node::Argument(slot, Level::Inside)) if location == Location::exactly(object.index()) => {
                Some(Node::Argument(slot, Level::Exact))
            }
            None => visible.contains(&object).then_some(Node::Fresh),
            known => known,
        }
    };
    let escaped = [Object::WORLD, Object::UNSEEN].map(|root| solution.objects(&solution.holds[root.index()]));
    let escaped: FxHashSet<Object> = escaped.into_iter().flatten().collect();
    // The objects that the function makes are all one node, so what they hold is taken together.
    let mut by_node = FxHashMap::<Node, (Locations, Locations)>::default();
    for &object in &visible {
        let Some(at) = node(Location::exactly(object.index())) else { continue };
        let (held, heirs) = by_node.entry(at).or_default();
        held.add(&solution.holds[object.index()]);
        heirs.add(&solution.heirs[object.index()]);
    }
    let mut effects = FxHashSet::default();
    for (at, (held, heirs)) in by_node {
        let held = held.iter().filter_map(node);
        effects.extend(held.filter(|&value| !holds_on_entry(at, value)).map(|value| Effect::Store { at, value }));
        let heir_node = |heir| node(heir).or(escaped.contains(&solution.object(heir)).then_some(Node::World));
        effects.extend(heirs.iter().filter_map(heir_node).map(|to| Effect::Move { from: at, to }));
    }
    // The caller had no pointer to what the call made, so it can't observe a change to that.
    let preexisting = solution.all_within(|object| function.node(object).is_some());
    let outer = |at: Pointer| solution.at(at).common(&preexisting).filter_map(node);
    effects.extend(expanded.body().iter().any(|step| solution.follows_escaped(step)).then_some(Effect::FollowsEscaped));
    for &step in expanded.body() {
        match step {
            // A further level stands for many objects, so one may get what only another held on entry.
            Step::Store { at, value } => {
                for at in outer(at).filter(|at| matches!(at, Node::Argument(_, level) if level.is_indirect())) {
                    let values = outer(value).filter(|&value| holds_on_entry(at, value));
                    effects.extend(values.map(|value| Effect::Store { at, value }));
                }
            }
            Step::Change { at, ty } | Step::Refill { at, ty } => {
                effects.extend(outer(at).map(|at| Effect::Write { at, ty }))
            }
            Step::Identify { at, against } if observes_identity(function, solution, at, against) => {
                effects.extend(outer(at).map(Effect::Identify));
            }
            Step::Flow { from, path: Path::Around, .. } => {
                for node in outer(from) {
                    if let Node::Argument(slot, _) = node {
                        effects.insert(Effect::Widen(slot));
                    }
                }
            }
            _ => {}
        }
    }
    effects.into_iter().collect()
}

/// Whether `at` already points to `value` on entry to every function.
fn holds_on_entry(at: Node, value: Node) -> bool {
    match (at, value) {
        (Node::Argument(slot, from), Node::Argument(other, to)) => {
            let nearer = if from == Level::Exact { Level::Inside } else { from };
            slot == other
                && (Level::OBJECTS.windows(2).any(|pair| pair == [nearer, to])
                    || (from, to) == (Level::Further, Level::Further))
        }
        _ => matches!(at, Node::World | Node::Unseen) && value == Node::World,
    }
}

/// Whether comparing the two pointers could tell an object from its copy. Two addresses within one object can't.
pub(crate) fn observes_identity(
    function: &Function,
    solution: &Solution,
    at: Pointer,
    against: Option<Pointer>,
) -> bool {
    let Some(against) = against else { return true };
    let mut objects = solution.objects(solution.at(at)).chain(solution.objects(solution.at(against)));
    objects.next().is_some_and(|first| !function.is_single(first) || objects.any(|next| next != first))
}

/// Adds `more` to `summary`, and says whether callers have to be solved again.
pub(crate) fn join(summary: &mut Summary, more: Summary) -> bool {
    let (writes, others): (Vec<Effect>, Vec<Effect>) =
        more.effects.difference(&summary.effects).partition(|effect| matches!(effect, Effect::Write { .. }));
    let mut has_grown = !others.is_empty();
    summary.effects.append(&mut others.into_iter().collect());
    for write in writes {
        let Some(any) = write.weakened().filter(|any| !summary.effects.contains(any)) else { continue };
        has_grown = true;
        summary.effects.insert(write);
        // The writes at one node lie together, after that of any type.
        let here = summary.effects.range(any..).take_while(|other| other.weakened() == Some(any));
        if write == any || here.count() > MOST_WRITTEN_TYPES {
            summary.effects.retain(|other| other.weakened() != Some(any));
            summary.effects.insert(any);
        }
    }
    has_grown
}
