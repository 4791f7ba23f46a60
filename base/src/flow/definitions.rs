//! Where each variable gets a value, which uses that value reaches, and what an alias of it refers to.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Effect, Graph, Need, Origin, PlaceId};

/// One assignment of a whole variable.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The write, or `None` for what the market supplies.
    pub op: Option<usize>,
    pub variable: PlaceId,
    pub origin: Origin,
    /// The operations on the variable or its fields that can find this value there.
    pub uses: Vec<usize>,
    /// The operations after which the variable may still have this value and be mentioned again.
    pub reach: Vec<Range<usize>>,
    /// Those of them after which it may also be used.
    pub life: Vec<Range<usize>>,
}

/// What an alias refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loan {
    /// The owner's place.
    pub place: PlaceId,
    extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Extent {
    Whole,
    /// A field that the body never names, so no write to a named one touches it.
    UnnamedField,
    Element,
}

impl Loan {
    pub fn of(place: PlaceId) -> Self {
        Loan { place, extent: Extent::Whole }
    }

    /// One element of the list.
    #[must_use]
    pub fn element(self) -> Self {
        if self.extent == Extent::Whole { Loan { extent: Extent::Element, ..self } } else { self }
    }
}

/// The operations of a graph by variable.
#[derive(Debug)]
pub struct Definitions<'g> {
    graph: &'g Graph,
    roots: Vec<PlaceId>,
    ops_by_root: Vec<Vec<usize>>,
    /// For each block, the last one from which control can come back to it.
    horizons: Vec<usize>,
    fields: FxHashMap<(PlaceId, &'g str), PlaceId>,
}

impl<'g> Definitions<'g> {
    pub fn of(graph: &'g Graph) -> Self {
        let places = graph.places();
        let mut roots: Vec<PlaceId> = Vec::with_capacity(places.len());
        places.iter().for_each(|place| roots.push(places.parent(place).map_or(place, |parent| roots[parent.index()])));
        let mut ops_by_root = vec![Vec::new(); places.len()];
        graph.ops().iter().enumerate().for_each(|(index, op)| ops_by_root[roots[op.place.index()].index()].push(index));
        let mut horizons: Vec<usize> = Vec::with_capacity(graph.block_count());
        for block in 0..graph.block_count() {
            horizons.push(graph.predecessors(block).chain(horizons.last().copied()).fold(block, usize::max));
        }
        (0..horizons.len()).rev().for_each(|block| horizons[block] = horizons[horizons[block]]);
        let fields =
            places.iter().filter_map(|place| Some(((places.parent(place)?, places.segment(place)), place))).collect();
        Definitions { graph, roots, ops_by_root, horizons, fields }
    }

    /// The variable that `place` is, or lies below.
    pub fn root(&self, place: PlaceId) -> PlaceId {
        self.roots[place.index()]
    }

    /// The reachable definitions of `variable`.
    pub fn list(&self, variable: PlaceId) -> impl Iterator<Item = Definition> + '_ {
        let graph = self.graph;
        let on_entry = graph.origin_on_entry(variable).map(|origin| (None, origin));
        let writes = self.ops_by_root[variable.index()]
            .iter()
            .filter(move |&&op| self.ends_value(op) && graph.is_reachable(graph.block_of(op)));
        on_entry
            .into_iter()
            .chain(writes.map(|&op| (Some(op), graph.origin(op))))
            .map(move |(op, origin)| self.follow(op, variable, origin))
    }

    fn ends_value(&self, op: usize) -> bool {
        let op = &self.graph.ops()[op];
        matches!(op.effect, Effect::Supply | Effect::Null) && self.root(op.place) == op.place
    }

    fn within(&self, variable: PlaceId, range: &Range<usize>) -> &[usize] {
        let ops = &self.ops_by_root[variable.index()];
        &ops[ops.partition_point(|&op| op < range.start)..ops.partition_point(|&op| op < range.end)]
    }

    fn follow(&self, op: Option<usize>, variable: PlaceId, origin: Origin) -> Definition {
        /// The part of one block that the value reaches.
        struct Stretch {
            ops: Range<usize>,
            last_use: Option<usize>,
            before: Vec<usize>,
            is_needed_after: bool,
        }
        let graph = self.graph;
        let horizon = self.ops_by_root[variable.index()].last().map_or(0, |&last| self.horizons[graph.block_of(last)]);
        let mut definition = Definition { op, variable, origin, uses: Vec::new(), reach: Vec::new(), life: Vec::new() };
        let (mut stretches, mut entered) = (Vec::<Stretch>::new(), FxHashMap::<usize, usize>::default());
        let mut pending = vec![(op.map_or(0, |op| graph.block_of(op)), None)];
        while let Some((block, from)) = pending.pop() {
            if let Some(from) = from
                && let Some(&known) = entered.get(&block)
            {
                stretches[known].before.push(from);
                continue;
            }
            let mut ops = graph.block_ops(block);
            if from.is_some() {
                entered.insert(block, stretches.len());
            } else if let Some(op) = op {
                ops.start = op + 1;
            }
            let own = self.within(variable, &ops);
            let end = own.iter().position(|&op| self.ends_value(op));
            let uses = own[..end.unwrap_or(own.len())]
                .iter()
                .filter(|&&op| !matches!(graph.ops()[op].effect, Effect::Sever | Effect::SeverIfMoved(_)));
            definition.uses.extend(uses.clone());
            match end {
                Some(end) => ops.end = own[end],
                None => pending.extend(
                    graph.successors(block).filter(|&next| next <= horizon).map(|next| (next, Some(stretches.len()))),
                ),
            }
            stretches.push(Stretch {
                ops,
                last_use: uses.copied().next_back(),
                before: Vec::from_iter(from),
                is_needed_after: false,
            });
        }
        let mut needed: Vec<usize> = stretches
            .iter()
            .filter(|stretch| stretch.last_use.is_some())
            .flat_map(|stretch| stretch.before.clone())
            .collect();
        while let Some(index) = needed.pop() {
            if !std::mem::replace(&mut stretches[index].is_needed_after, true) {
                needed.extend(&stretches[index].before);
            }
        }
        for stretch in stretches {
            let end = if stretch.is_needed_after { Some(stretch.ops.end) } else { stretch.last_use };
            definition.life.extend(end.map(|end| stretch.ops.start..end));
            definition.reach.push(stretch.ops);
        }
        definition.uses.sort_unstable();
        definition.uses.dedup();
        definition
    }

    /// What an alias of `place` refers to, where its variable is itself an alias for `loan`.
    pub fn through(&self, loan: Loan, place: PlaceId) -> Loan {
        let places = self.graph.places();
        let path: Vec<PlaceId> = std::iter::successors(Some(place), |&place| places.parent(place)).collect();
        path.iter().rev().skip(1).fold(loan, |loan, &step| match self.fields.get(&(loan.place, places.segment(step))) {
            _ if loan.extent != Extent::Whole => loan,
            Some(&field) => Loan::of(field),
            None => Loan { extent: Extent::UnnamedField, ..loan },
        })
    }

    /// The operations among `ranges` that write, null, call or take something that `loan` overlaps.
    pub fn changes<'a>(&'a self, loan: Loan, ranges: &'a [Range<usize>]) -> impl Iterator<Item = usize> + 'a {
        let places = self.graph.places();
        ranges.iter().flat_map(move |range| self.within(self.root(loan.place), range)).copied().filter(move |&op| {
            let op = &self.graph.ops()[op];
            let overlaps = places.contains(op.place, loan.place)
                || (loan.extent != Extent::UnnamedField && places.contains(loan.place, op.place));
            overlaps
                && matches!(
                    op.effect,
                    Effect::Supply | Effect::Null | Effect::Take(_) | Effect::Demand(Need::Call | Need::Update)
                )
        })
    }
}
