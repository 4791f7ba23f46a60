//! Which functions and variables of two programs stand for each other. A wrong guess only makes a proof fail.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sysm_calculus::resolved::RoutineKind;

use super::outline::Outline;

/// Pairs in which nothing of either side stands twice.
#[derive(Default)]
struct Pairs {
    pairs: Vec<[usize; 2]>,
    taken: [FxHashSet<usize>; 2],
}

impl Pairs {
    fn offer(&mut self, pairs: impl IntoIterator<Item = [usize; 2]>) {
        for pair in pairs {
            if (0..2).all(|side| !self.taken[side].contains(&pair[side])) {
                (0..2).for_each(|side| _ = self.taken[side].insert(pair[side]));
                self.pairs.push(pair);
            }
        }
    }
}

/// Pairs the items that have equal keys, in turn.
fn by_key<K: Hash + Eq>([one, other]: [Vec<(K, usize)>; 2]) -> Vec<[usize; 2]> {
    let mut waiting = FxHashMap::<K, VecDeque<usize>>::default();
    other.into_iter().for_each(|(key, item)| waiting.entry(key).or_default().push_back(item));
    one.into_iter().filter_map(|(key, item)| Some([item, waiting.get_mut(&key)?.pop_front()?])).collect()
}

/// Pairs of the programs' own routines that are of one kind, with the same captures and as many parameters.
/// The top levels come first, and callers tend to come before their callees.
pub(super) fn routines(outlines: &[Outline<'_>; 2]) -> Vec<[usize; 2]> {
    let mut found = Pairs::default();
    for (by_shape, by_name) in [(true, true), (true, false), (false, true), (false, false)] {
        let keyed = [0, 1].map(|side| {
            let outline = &outlines[side];
            let free = outline.used.iter().filter(|index| !found.taken[side].contains(index));
            let key = |&index: &usize| {
                let routine = &outline.resolved.routines[index];
                let mut captures = routine.captures.clone();
                captures.sort_unstable();
                let likeness = (by_shape.then(|| outline.fingerprint(index)), routine.name.filter(|_| by_name));
                let key = (routine.kind as u8, routine.parameters.len(), captures, likeness);
                (!routine.is_library).then_some((key, index))
            };
            free.filter_map(key).collect()
        });
        found.offer(by_key(keyed));
    }
    let partners: FxHashMap<_, _> = found.pairs.iter().map(|&[one, other]| (one, other)).collect();
    outlines[0].used.iter().filter_map(|one| Some([*one, *partners.get(one)?])).collect()
}

/// Pairs of slots of two routines. Each parameter is paired with the one that gets the same value.
pub(super) fn variables(outlines: &[Outline<'_>; 2], pair: [usize; 2]) -> Vec<[usize; 2]> {
    let routines = [0, 1].map(|side| &outlines[side].resolved.routines[pair[side]]);
    let heads = [0, 1].map(|side| &outlines[side].heads[pair[side]]);
    let mut found = Pairs::default();
    if routines[0].kind == RoutineKind::TopLevel {
        found.offer(by_key(routines.map(|routine| routine.parameters.iter().map(|it| it.name).zip(0..).collect())));
    } else {
        found.offer((0..routines[0].parameters.len()).map(|slot| [slot; 2]));
    }
    // Variables that stand at the same point of statements that look alike.
    let alike = by_key(heads.map(|heads| {
        let mut uses = Vec::new();
        for head in heads {
            let look = FxBuildHasher.hash_one(head.numbered(|_| 0, |_| 0));
            uses.extend(head.variables().enumerate().map(|(point, slot)| ((look, point), slot)));
        }
        uses
    }));
    if outlines[0].fingerprint(pair[0]) != outlines[1].fingerprint(pair[1]) {
        found.offer(by_key(routines.map(|routine| routine.slots().zip(0..).collect())));
    }
    let mut votes = FxHashMap::<[usize; 2], usize>::default();
    alike.into_iter().for_each(|pair| *votes.entry(pair).or_default() += 1);
    let mut ranked = Vec::from_iter(votes);
    ranked.sort_unstable_by_key(|&(pair, votes)| (std::cmp::Reverse(votes), pair));
    found.offer(ranked.into_iter().map(|(pair, _)| pair));
    found.pairs
}
