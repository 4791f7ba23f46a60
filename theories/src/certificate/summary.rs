//! That a body keeps to the summary of its symbol.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{Effect, Level, Location, Locations, Node, Object, Path, Pointer, Step};

use super::subject::Subject;

pub(super) fn is_kept(subject: &Subject<'_>) -> bool {
    let inferred = subject.certificate.summaries.get(&subject.function.symbol);
    let is_allowed = |effect| inferred.is_some_and(|it| it.is_abandoned || it.summary.allows(effect));
    effects(subject).into_iter().all(is_allowed)
}

/// All that a caller could notice.
fn effects(subject: &Subject<'_>) -> FxHashSet<Effect> {
    let Subject { function, solution, expanded, .. } = subject;
    let arguments = (0..function.slots).flat_map(Object::of_slot);
    let mut visible = solution.held_by(arguments.clone());
    visible.extend(arguments.chain([Object::WORLD, Object::UNSEEN]));
    let kept = solution.held_by([Object::WORLD, Object::UNSEEN]);
    let node = |location: Location| {
        let object = solution.object(location);
        match function.slot_of(object) {
            Some(slot) if location == Location::exactly(object.index()) => {
                Some(Node::Argument(slot as u16, Level::Exact))
            }
            _ => function.node(object).or(visible.contains(&object).then_some(Node::Fresh)),
        }
    };
    let mut by_node = FxHashMap::<Node, (Locations, Locations)>::default();
    for (object, at) in visible.iter().filter_map(|&object| Some((object, node(Location::exactly(object.index()))?))) {
        let (held, heirs) = by_node.entry(at).or_default();
        held.add(&solution.holds[object.index()]);
        heirs.add(&solution.heirs[object.index()]);
    }
    let mut effects = FxHashSet::default();
    for (at, (held, heirs)) in by_node {
        // What an argument's objects hold follows from the stores, since on entry each holds the next already.
        let is_new = |value: &Node| match (at, *value) {
            (Node::Argument(slot, _), Node::Argument(other, _)) => slot != other,
            _ => !matches!(at, Node::World | Node::Unseen) || *value != Node::World,
        };
        let values = held.iter().filter_map(node).filter(is_new);
        effects.extend(values.map(|value| Effect::Store { at, value }));
        for heir in heirs.iter() {
            let to = node(heir).or(kept.contains(&solution.object(heir)).then_some(Node::World));
            effects.extend(to.map(|to| Effect::Move { from: at, to }));
        }
    }
    let callers_own = solution.all_within(|object| function.node(object).is_some());
    let older = |at: Pointer| solution.at(at).common(&callers_own).filter_map(node);
    effects.extend(expanded.body().iter().any(|step| solution.follows_escaped(step)).then_some(Effect::FollowsEscaped));
    for &step in expanded.body() {
        match step {
            Step::Store { at, value } => {
                let holders = solution.at(at).common(&callers_own).filter_map(|it| function.node(solution.object(it)));
                for holder in holders {
                    let Node::Argument(slot, level) = holder else { continue };
                    let at = Node::Argument(slot, if level == Level::Inside { Level::Exact } else { level });
                    // The argument's own object is just one, so it gets nothing by what it held already.
                    let is_new = |value: &Node| (level, *value) != (Level::Inside, Node::Argument(slot, Level::Next));
                    effects.extend(older(value).filter(is_new).map(|value| Effect::Store { at, value }));
                }
            }
            Step::Change { at, ty } | Step::Refill { at, ty } => {
                effects.extend(older(at).map(|at| Effect::Write { at, ty }))
            }
            Step::Identify { at, against } if subject.observes_identity(at, against) => {
                effects.extend(older(at).map(Effect::Identify))
            }
            Step::Flow { from, path: Path::Around, .. } => {
                for node in older(from) {
                    if let Node::Argument(slot, _) = node {
                        effects.insert(Effect::Widen(slot));
                    }
                }
            }
            _ => {}
        }
    }
    effects
}
