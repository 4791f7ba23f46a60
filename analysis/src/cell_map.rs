//! Sets of cells that share structure, where each member has a witness: the operation that put it there.
//!
//! A dense set per block would be quadratic in a body with many variables and many branches. These
//! are binary trees over the cell numbers. An update copies one path, and a union skips the subtrees
//! that its operands share and is memoised, so both are about logarithmic.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A handle to a set in [`CellMaps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellMap(u32);

/// Every cell is a member, with one witness: the rest of the bits.
const UNIFORM: u32 = 1 << 31;
/// Every cell is a member. The rest of the bits are a node's index.
const FULL: u32 = 1 << 30;

/// A witness that is no operation: the start of the body.
pub(crate) const ENTRY: usize = (UNIFORM - 1) as usize;

/// Below this many cells a union is quicker to redo than to look up.
const SMALLEST_MEMOISED: u32 = 64;

impl CellMap {
    pub const EMPTY: CellMap = CellMap(0);

    pub fn all(witness: usize) -> Self {
        CellMap(UNIFORM | witness as u32)
    }

    fn witness(self) -> Option<usize> {
        (self.0 & UNIFORM != 0).then_some((self.0 & !UNIFORM) as usize)
    }

    fn node(self) -> Option<usize> {
        (self != Self::EMPTY && self.0 & UNIFORM == 0).then_some((self.0 & !FULL) as usize)
    }

    fn is_full(self) -> bool {
        self.0 & (UNIFORM | FULL) != 0
    }
}

pub(crate) struct CellMaps {
    /// A power of two.
    cells: u32,
    /// No node has two empty halves.
    nodes: Vec<[CellMap; 2]>,
    /// Nodes from here on belong to one set alone, which may change them in place.
    first_unshared: usize,
    unions: FxHashMap<(CellMap, CellMap), CellMap>,
}

impl CellMaps {
    pub fn new(cells: usize) -> Self {
        let mut nodes = Vec::with_capacity(128);
        nodes.push([CellMap::EMPTY; 2]);
        CellMaps { cells: (cells as u32).next_power_of_two(), nodes, first_unshared: 1, unions: FxHashMap::default() }
    }

    /// Makes `map` agree with `value`, which is empty or uniform, on `range`.
    /// Only sets that have been through [`Self::union`] outlive this.
    pub fn assign(&mut self, map: &mut CellMap, range: Range<u32>, value: CellMap) {
        *map = self.assigned(*map, 0, self.cells, &range, value);
    }

    fn assigned(&mut self, map: CellMap, start: u32, size: u32, range: &Range<u32>, value: CellMap) -> CellMap {
        if map == value || (range.start <= start && start + size <= range.end) {
            return value;
        }
        let (half, old) = (size / 2, self.halves(map));
        let mut new = old;
        if range.start < start + half {
            new[0] = self.assigned(old[0], start, half, range, value);
        }
        if range.end > start + half {
            new[1] = self.assigned(old[1], start + half, half, range, value);
        }
        if new == old { map } else { self.join(new, map.node().filter(|&node| node >= self.first_unshared)) }
    }

    fn halves(&self, map: CellMap) -> [CellMap; 2] {
        map.node().map_or([map; 2], |node| self.nodes[node])
    }

    fn join(&mut self, halves: [CellMap; 2], reuse: Option<usize>) -> CellMap {
        if halves[0] == halves[1] && halves[0].node().is_none() {
            return halves[0];
        }
        let node = reuse.unwrap_or_else(|| {
            self.nodes.push(halves);
            self.nodes.len() - 1
        });
        self.nodes[node] = halves;
        CellMap(node as u32 | if halves[0].is_full() && halves[1].is_full() { FULL } else { 0 })
    }

    /// The members of either. The result is `old` itself exactly when `new` adds none.
    pub fn union(&mut self, old: CellMap, new: CellMap) -> CellMap {
        // Only recent pairs come again, and one union adds at most two for every `SMALLEST_MEMOISED` cells.
        if self.unions.len() > self.cells as usize / 8 + 1024 {
            self.unions.clear();
        }
        let union = self.united(old, new, self.cells);
        self.first_unshared = self.nodes.len();
        union
    }

    fn united(&mut self, old: CellMap, new: CellMap, size: u32) -> CellMap {
        if old == new || new == CellMap::EMPTY || old.is_full() {
            return old;
        }
        if old == CellMap::EMPTY || new.is_full() {
            return new;
        }
        let memoise = size >= SMALLEST_MEMOISED;
        if memoise && let Some(&known) = self.unions.get(&(old, new)) {
            return known;
        }
        let (olds, news) = (self.halves(old), self.halves(new));
        let union = match [self.united(olds[0], news[0], size / 2), self.united(olds[1], news[1], size / 2)] {
            halves if halves == olds => old,
            halves if halves == news => new,
            halves => self.join(halves, None),
        };
        if memoise {
            self.unions.insert((old, new), union);
        }
        union
    }

    /// The first member in `range`, with its witness, and the end of the run of cells that share it.
    pub fn first(&self, map: CellMap, range: Range<u32>) -> Option<(Range<u32>, usize)> {
        if range.is_empty() { None } else { self.first_within(map, 0, self.cells, &range) }
    }

    fn first_within(
        &self,
        mut map: CellMap,
        mut start: u32,
        mut size: u32,
        range: &Range<u32>,
    ) -> Option<(Range<u32>, usize)> {
        while let Some(node) = map.node() {
            let [low, high] = self.nodes[node];
            size /= 2;
            if range.end <= start + size {
                map = low;
                continue;
            }
            if range.start < start + size
                && let Some(found) = self.first_within(low, start, size, range)
            {
                return Some(found);
            }
            (map, start) = (high, start + size);
        }
        map.witness().map(|witness| (start.max(range.start)..(start + size).min(range.end), witness))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Generated programs have too few cells for a union to be memoised.
    #[test]
    fn wide_sets_behave_as_plain_ones() {
        const CELLS: u32 = 300;
        let (mut random, mut maps) = (fastrand::Rng::with_seed(2018), CellMaps::new(CELLS as usize));
        let mut sets = vec![(CellMap::EMPTY, vec![false; CELLS as usize]); 6];
        for step in 0..6000 {
            let (mut map, mut plain) = sets[random.usize(..sets.len())].clone();
            for _ in 0..random.usize(..4) {
                let (start, is_member) = (random.u32(..CELLS), random.u8(..3) == 0);
                let end = CELLS.min(start + random.u32(1..40));
                maps.assign(&mut map, start..end, if is_member { CellMap::all(step) } else { CellMap::EMPTY });
                plain[start as usize..end as usize].fill(is_member);
            }
            let target = random.usize(..sets.len());
            let (old, old_plain) =
                if random.u8(..4) == 0 { (CellMap::EMPTY, vec![false; plain.len()]) } else { sets[target].clone() };
            let plain: Vec<bool> = plain.iter().zip(&old_plain).map(|(one, other)| one | other).collect();
            let union = maps.union(old, map);
            assert_eq!(union == old, plain == old_plain);
            assert_eq!(Vec::from_iter((0..CELLS).map(|cell| maps.first(union, cell..cell + 1).is_some())), plain);
            sets[target] = (union, plain);
        }
    }
}
