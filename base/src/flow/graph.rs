//! A finished flow graph.

use std::ops::Range;

use super::fact::Fact;
use super::op::{Bid, Call, Effect, Op, Origin, Parameter, Site, SiteId};
use super::places::{PlaceId, Places};
use crate::Span;

/// A piece of text that runs conditionally or repeatedly. This matters only to messages and costs.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// Whether it is a loop rather than a branch.
    pub is_loop: bool,
    /// The text that introduces it, such as its condition.
    pub head: Span,
    pub(super) parent: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) first_op: u32,
    pub(super) region: Option<u32>,
    pub(super) reachable: bool,
}

/// Adjacency lists in compressed sparse row form.
#[derive(Clone, Debug, Default)]
pub(super) struct Edges {
    starts: Vec<u32>,
    ends: Vec<u32>,
}

impl Edges {
    pub fn new(blocks: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; blocks + 1];
        edges.clone().for_each(|(from, _)| starts[from as usize] += 1);
        (0..blocks).for_each(|block| starts[block + 1] += starts[block]);
        let mut ends = vec![0; starts[blocks] as usize];
        for (from, to) in edges {
            starts[from as usize] -= 1;
            ends[starts[from as usize] as usize] = to;
        }
        Edges { starts, ends }
    }

    pub fn of(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        self.ends[self.starts[block] as usize..self.starts[block + 1] as usize].iter().map(|&end| end as usize)
    }
}

fn lookup<T: Copy>(by_op: &[(u32, T)], op: usize) -> Option<T> {
    by_op.binary_search_by_key(&(op as u32), |&(op, _)| op).ok().map(|found| by_op[found].1)
}

/// One body. Block 0 is the entry; blocks and operations are in the order that they were built.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) places: Places,
    pub(super) supplied: Vec<PlaceId>,
    pub(super) sites: Vec<Site>,
    pub(super) ops: Vec<Op>,
    pub(super) blocks: Vec<Block>,
    pub(super) successors: Edges,
    pub(super) predecessors: Edges,
    pub(super) regions: Vec<Region>,
    pub(super) statements: Vec<(Span, u32)>,
    pub(super) facts: Vec<Fact>,
    pub(super) parameters: Vec<Parameter>,
    pub(super) calls: Vec<Call>,
    pub(super) function_values: Vec<Span>,
    /// The writes that can make an alias, in order.
    pub(super) origins: Vec<(u32, Origin)>,
    /// For each operation on an alias's behalf, in order, where the alias was made.
    pub(super) alias_spans: Vec<(u32, Span)>,
}

impl Graph {
    /// What to call the body in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn span(&self) -> Span {
        self.span
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// What its market supplies. What the market demands are operations of the last block.
    pub fn supplied(&self) -> &[PlaceId] {
        &self.supplied
    }

    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub fn site_ids(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        self.sites.iter().enumerate().map(|(index, site)| (SiteId(index as u32), site))
    }

    pub fn site(&self, site: SiteId) -> &Site {
        &self.sites[site.index()]
    }

    /// The site that an operation takes at.
    pub fn site_at(&self, op: usize) -> Option<SiteId> {
        if let Effect::Take(site) = self.ops[op].effect { Some(site) } else { None }
    }

    /// Changes the bid of a site from copy to move or back.
    pub fn set_moved(&mut self, site: SiteId, moved: bool) {
        self.sites[site.index()].bid = if moved { Bid::Move } else { Bid::Copy };
    }

    /// The index in [`Graph::ops`] of the operation that takes at `site`.
    pub fn op_of(&self, site: SiteId) -> usize {
        self.site(site).op as usize
    }

    /// Parameters, calls and function values are listed only in a graph that was lowered for aliases.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The [`Graph::span`] of each function that it makes a value of, which any call of a value may then reach.
    pub fn function_values(&self) -> &[Span] {
        &self.function_values
    }

    /// Where the alias was made that a sever or a misuse is about.
    pub fn alias_made_at(&self, op: usize) -> Option<Span> {
        lookup(&self.alias_spans, op)
    }

    pub(super) fn origin(&self, op: usize) -> Origin {
        lookup(&self.origins, op).unwrap_or(Origin::Value)
    }

    pub(super) fn origin_on_entry(&self, variable: PlaceId) -> Option<Origin> {
        match self.parameters.binary_search_by_key(&variable, |parameter| parameter.place) {
            Ok(position) => Some(Origin::Parameter(position, self.parameters[position].ask)),
            Err(_) => self.supplied.binary_search(&variable).ok().map(|_| Origin::Value),
        }
    }

    pub fn for_each_span(&mut self, mut visit: impl FnMut(&mut Span)) {
        visit(&mut self.span);
        for site in &mut self.sites {
            visit(&mut site.span);
            site.keyword.iter_mut().for_each(&mut visit);
        }
        self.ops.iter_mut().for_each(|op| visit(&mut op.span));
        self.regions.iter_mut().for_each(|region| visit(&mut region.head));
        self.statements.iter_mut().for_each(|(span, _)| visit(span));
        self.parameters.iter_mut().for_each(|parameter| visit(&mut parameter.span));
        self.calls.iter_mut().flat_map(|call| &mut call.callee).for_each(&mut visit);
        self.function_values.iter_mut().for_each(&mut visit);
        self.alias_spans.iter_mut().for_each(|(_, span)| visit(span));
    }

    /// What is known about its integers.
    pub fn facts(&self) -> &[Fact] {
        &self.facts
    }

    /// Its operations, block after block.
    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The indices in [`Graph::ops`] of a block's operations.
    pub fn block_ops(&self, block: usize) -> Range<usize> {
        let end = self.blocks.get(block + 1).map_or(self.ops.len(), |next| next.first_op as usize);
        self.blocks[block].first_op as usize..end
    }

    pub fn block_of(&self, op: usize) -> usize {
        self.blocks.partition_point(|block| block.first_op as usize <= op) - 1
    }

    /// Whether any path from the entry leads to `block`.
    pub fn is_reachable(&self, block: usize) -> bool {
        self.blocks[block].reachable
    }

    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        self.successors.of(block)
    }

    /// The reachable blocks that may precede `block`.
    pub fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        self.predecessors.of(block)
    }

    /// The branches and loops around an operation, from the inside out, each with a number of its own.
    pub fn regions_around(&self, op: usize) -> impl Iterator<Item = (u32, &Region)> {
        let innermost = self.blocks[self.block_of(op)].region;
        std::iter::successors(innermost, |&region| self.regions[region as usize].parent)
            .map(|region| (region, &self.regions[region as usize]))
    }

    /// Each statement's text with its operations. For a branch or loop that is only its head.
    pub fn statements(&self) -> impl Iterator<Item = (Span, Range<usize>)> + '_ {
        let ends = self.statements.iter().skip(1).map(|&(_, first)| first as usize).chain([self.ops.len()]);
        self.statements.iter().zip(ends).map(|(&(span, first), end)| (span, first as usize..end))
    }
}
