//! A flow graph as Horn clauses over Booleans.
//!
//! The graph is run forward once, symbolically. A site leaves "its bid is a move" in its cells, a
//! write clears them, and a demand says that what it finds is false. At the head of a loop, the cells
//! that the loop may change get free terms, which both the way in and every way back must imply.
//! A model is therefore an inductive invariant. Freeing too few cells can only lose a proof.

use sysm_base::flow::{Effect, Graph, Op, SiteId};

use super::terms::{INTACT, Node, Term, Terms};

/// A copy that isn't proposed gets a bid of its own only up to this many cells, since merging a wide
/// one costs its width.
const WIDEST_IDLE_BID: usize = 16;

/// Nor does it inside more branches and loops than this, since each loop around it has to free its cells.
const DEEPEST_IDLE_BID: usize = 8;

/// How far to look for the write in `xs = f(xs)`, whose hole never leaves its block.
const REFILL_DISTANCE: usize = 8;

/// Clauses over the variables `0..variables`. They have a model in which `moves` are true exactly
/// when those moves are safe.
#[derive(Default)]
pub(super) struct Query {
    pub variables: u32,
    pub implications: Vec<(u32, u32)>,
    /// These must be false.
    pub demands: Vec<u32>,
    /// The bids of the proposed moves. One that no demand can depend on is left out.
    pub moves: Vec<(Option<SiteId>, u32)>,
}

struct Encoder<'g> {
    graph: &'g Graph,
    terms: Terms,
    /// Whether each site has a term for its bid.
    has_bid: Vec<bool>,
    severs: bool,
    demands: Vec<Term>,
}

impl Query {
    /// As SMT-LIB. z3's own printout of a reused solver declares some variables twice.
    pub fn to_smt(&self) -> String {
        let declarations = (0..self.variables).map(|each| format!("(declare-const v{each} Bool)\n"));
        let implications = self.implications.iter().map(|(from, to)| format!("(assert (=> v{from} v{to}))\n"));
        let demands = self.demands.iter().map(|demand| format!("(assert (not v{demand}))\n"));
        let moves = self.moves.iter().map(|(_, bid)| format!("(assert v{bid})\n"));
        let body: String = declarations.chain(implications).chain(demands).chain(moves).collect();
        format!("; sat means that an invariant exists, and so that the moves are safe\n{body}(check-sat)\n")
    }

    /// With `severs`, the holes of aliases whose owners are written count as new too.
    pub fn new(graph: &Graph, moves: &[SiteId], severs: bool) -> Self {
        let places = graph.places();
        let mut proposed = vec![false; graph.sites().len()];
        let mut is_moved = vec![false; places.len()];
        for &site in moves {
            proposed[site.index()] = true;
            is_moved[graph.site(site).place.index()] = true;
        }
        let has_bid = graph.site_ids().map(|(id, site)| {
            proposed[id.index()]
                || (is_moved[site.place.index()]
                    && places.cells(site.place).len() <= WIDEST_IDLE_BID
                    && graph.regions_around(graph.op_of(id)).nth(DEEPEST_IDLE_BID).is_none())
        });
        let mut encoder =
            Encoder { graph, terms: Terms::new(places.len()), has_bid: has_bid.collect(), severs, demands: Vec::new() };
        encoder.run();
        encoder.clauses(&proposed)
    }
}

impl Encoder<'_> {
    fn run(&mut self) {
        let graph = self.graph;
        let blocks = || (0..graph.block_count()).filter(|&block| graph.is_reachable(block));
        let mut on_entry = vec![INTACT; graph.block_count()];
        let mut on_way_back = on_entry.clone();
        for block in blocks() {
            for cells in self.changed_by_loop_at(block) {
                on_entry[block] = self.terms.update(on_entry[block], &(cells.0..cells.1), &mut Terms::loosen);
            }
            self.terms.freeze();
            let state = graph.block_ops(block).fold(on_entry[block], |state, op| self.step(op, state));
            for next in graph.successors(block) {
                let arriving = if next > block { &mut on_entry[next] } else { &mut on_way_back[next] };
                *arriving = self.terms.merge(*arriving, state);
            }
            self.terms.freeze();
        }
        blocks().for_each(|block| self.terms.require_within(on_way_back[block], on_entry[block]));
    }

    fn step(&mut self, op: usize, state: Term) -> Term {
        let op = self.graph.ops()[op];
        let cells = self.graph.places().cells(op.place);
        let (needed, left) = match op.effect {
            Effect::Demand(_) => (Some(cells.clone()), None),
            Effect::DemandCell => (Some(cells.start..cells.start + 1), None),
            Effect::Take(site) => {
                (Some(cells.clone()), self.has_bid[site.index()].then(|| self.terms.add(Node::Bid(Some(site)))))
            }
            // A null leaves the same hole with or without the moves.
            Effect::Supply | Effect::Null => (None, Some(INTACT)),
            Effect::Sever | Effect::SeverIfMoved(_) if self.may_sever(op.effect) => {
                let site = if let Effect::SeverIfMoved(site) = op.effect { Some(site) } else { None };
                let severed = self.terms.add(Node::Bid(site));
                // Merging remembers its operands, which must then stay as they are.
                self.terms.freeze();
                return self.terms.update(state, &cells, &mut |terms, before| {
                    let after = terms.merge(before, severed);
                    terms.freeze();
                    after
                });
            }
            Effect::Sever | Effect::SeverIfMoved(_) | Effect::Misuse => (None, None),
            Effect::MaySupply | Effect::MaySupplyCell | Effect::Fact(_) => (None, None),
        };
        if let Some(needed) = needed {
            self.terms.update(state, &needed, &mut |terms, found| {
                if found != INTACT {
                    self.demands.push(found);
                    terms.freeze();
                }
                found
            });
        }
        left.map_or(state, |left| self.terms.update(state, &cells, &mut |_, _| left))
    }

    fn may_sever(&self, effect: Effect) -> bool {
        matches!(effect, Effect::SeverIfMoved(site) if self.has_bid[site.index()])
            || (effect == Effect::Sever && self.severs)
    }

    /// The cells in which a hole may come back to `head`; none unless it heads a loop.
    fn changed_by_loop_at(&self, head: usize) -> Vec<(u32, u32)> {
        let graph = self.graph;
        let Some(last) = graph.predecessors(head).filter(|&block| block >= head).max() else { return Vec::new() };
        let has_other_entry =
            (head + 1..=last).any(|block| graph.predecessors(block).any(|from| from < head || from > last));
        let mut changed = Vec::new();
        for block in if has_other_entry { 0..graph.block_count() } else { head..last + 1 } {
            let ops = &graph.ops()[graph.block_ops(block)];
            for (index, op) in ops.iter().enumerate() {
                let refills = |later: &Op| later.effect == Effect::Supply && later.place == op.place;
                if (self.may_sever(op.effect) || matches!(op.effect, Effect::Take(site) if self.has_bid[site.index()]))
                    && !ops[index..].iter().take(REFILL_DISTANCE).any(refills)
                {
                    let cells = graph.places().cells(op.place);
                    changed.push((cells.start, cells.end));
                }
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    /// Numbers the terms that the demands and the loops depend on, and writes their clauses.
    fn clauses(mut self, proposed: &[bool]) -> Query {
        let mut query = Query::default();
        let mut variables: Vec<Option<u32>> = vec![None; self.terms.nodes.len()];
        let mut order: Vec<Term> = Vec::new();
        let mut variable = |term: Term, order: &mut Vec<Term>| {
            *variables[term as usize].get_or_insert_with(|| {
                order.push(term);
                order.len() as u32 - 1
            })
        };
        query.demands = self.demands.iter().map(|&term| variable(term, &mut order)).collect();
        // A free term that no demand depends on can simply be true.
        self.terms.implications.sort_unstable_by_key(|&(_, to)| to);
        let implications = &self.terms.implications;
        for &(_, to) in
            implications.iter().filter(|&&(_, to)| to == INTACT || self.terms.nodes[to as usize] != Node::Free)
        {
            variable(to, &mut order);
        }
        while let Some(&term) = order.get(query.variables as usize) {
            let this = query.variables;
            query.variables += 1;
            let first = implications.partition_point(|&(_, to)| to < term);
            for &(from, _) in implications[first..].iter().take_while(|&&(_, to)| to == term) {
                query.implications.push((variable(from, &mut order), this));
            }
            match self.terms.nodes[term as usize] {
                Node::Free if term == INTACT => query.demands.push(this),
                Node::Bid(site) if site.is_none_or(|site| proposed[site.index()]) => query.moves.push((site, this)),
                Node::Free | Node::Bid(_) => {}
                Node::Either(one, other) | Node::Halves(one, other) => {
                    for part in [one, other].into_iter().filter(|&part| part != INTACT) {
                        query.implications.push((variable(part, &mut order), this));
                    }
                }
            }
        }
        query
    }
}
