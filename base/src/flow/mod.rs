//! The flow graph: one body as demands, supplies and bids on places.
//!
//! It knows no syntax. Values are opaque, every edge counts as possible, and edges may lead
//! anywhere, so `goto`, `switch` and exceptions need nothing special.

mod aliases;
mod builder;
mod definitions;
mod fact;
mod places;

use std::borrow::Cow;
use std::ops::Range;

pub use places::{PlaceId, Places};
// What operations do changes with the analysis, so that part is shared only with the other sysm crates.
pub use {
    builder::{Builder, Target},
    definitions::{Definition, Definitions, Loan, Origin},
    fact::{Bounds, Comparison, Fact, Scalar, Term},
};

use crate::Span;

/// How a site takes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bid {
    /// Duplicates it.
    Copy,
    /// Takes it away, and leaves a hole.
    Move,
    /// Makes a read-only alias of it.
    Ref,
}

impl Bid {
    /// System M's keyword.
    pub fn keyword(self) -> &'static str {
        match self {
            Bid::Copy => "copy",
            Bid::Move => "move",
            Bid::Ref => "ref",
        }
    }
}

/// How a parameter wants its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// It owns it, copying an alias on entry.
    Own,
    /// It is always an alias.
    Ref,
    /// It owns it, but puts off copying an alias until it has to.
    Fwd,
}

/// A function's parameter.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its variable.
    pub place: PlaceId,
    /// Its name in the text.
    pub span: Span,
    /// Its ask as written.
    pub ask: Ask,
    /// Whether the front end forbids another ask.
    pub is_pinned: bool,
}

/// A call of a function that isn't built in.
#[derive(Clone, Debug)]
pub struct Call {
    /// The [`Graph::span`] of the callee, where the text settles it.
    pub callee: Option<Span>,
    /// The site of each argument that is one.
    pub arguments: Vec<Option<SiteId>>,
}

/// An index into [`Graph::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SiteId(u32);

impl SiteId {
    /// The index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A place in the text where a name is taken.
#[derive(Clone, Debug)]
pub struct Site {
    /// What is taken.
    pub place: PlaceId,
    /// Its name in the text.
    pub span: Span,
    /// The bid as written.
    pub bid: Bid,
    /// The bid's keyword, where the text has one.
    pub keyword: Option<Span>,
    /// Why the front end forbids another bid here, whatever the analysis finds.
    pub pinned: Option<Cow<'static, str>>,
    /// Whether its variable may be an alias here, which nothing can be moved from.
    pub is_alias: bool,
    op: u32,
}

impl Site {
    /// A site with no keyword, free to change.
    pub fn new(place: PlaceId, span: Span, bid: Bid) -> Self {
        Site { place, span, bid, keyword: None, pinned: None, is_alias: false, op: 0 }
    }
}

/// Why a place is demanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It is an operand or a condition, or is observed.
    Read,
    /// It is called, and so may change.
    Call,
    /// The top level's market demands it at the end.
    Market,
    /// A function's market demands its whole closure at every exit.
    Closure,
    /// It is an operand that may be evaluated before or after the others.
    Unsequenced,
    /// Something may use it, and may not.
    Possible,
    /// A destructor that is still to run may use it.
    Destructor,
    /// It keeps something alive, whose release could be noticed here.
    Alive,
}

impl Need {
    /// Whether a hole here is an error. Any need keeps a copy.
    pub fn is_certain(self) -> bool {
        !matches!(self, Need::Possible | Need::Destructor | Need::Alive)
    }
}

/// What an operation does to its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Demands all of it.
    Demand(Need),
    /// Demands its own cell alone, to write a field of it.
    DemandCell,
    /// Demands all of it, then consumes it if the site's bid is a move.
    Take(SiteId),
    /// Supplies all of it.
    Supply,
    /// Leaves a hole, whatever the bids.
    Null,
    /// It is an alias, and the operation before changed its owner. That leaves a hole.
    Sever,
    /// The same, if the site that took from its owner is a move.
    SeverIfMoved(SiteId),
    /// It may be an alias, and the operation before needed it to be an owner.
    Misuse,
    /// May supply all of it. That excuses a later use, and frees no earlier copy.
    MaySupply,
    /// The same, for its own cell alone.
    MaySupplyCell,
    /// Nothing, but the fact with this index in [`Graph::facts`] holds here.
    Fact(u32),
}

/// One step of a body.
#[derive(Clone, Copy, Debug)]
pub struct Op {
    /// What it does.
    pub effect: Effect,
    /// To what.
    pub place: PlaceId,
    /// The text that it stands for.
    pub span: Span,
}

/// A piece of text that runs conditionally or repeatedly. This matters only to messages and costs.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// Whether it is a loop rather than a branch.
    pub is_loop: bool,
    /// The text that introduces it, such as its condition.
    pub head: Span,
    parent: Option<u32>,
}

#[derive(Clone, Debug)]
struct Block {
    first_op: u32,
    region: Option<u32>,
    reachable: bool,
}

/// Adjacency lists in compressed sparse row form.
#[derive(Clone, Debug, Default)]
struct Edges {
    starts: Vec<u32>,
    ends: Vec<u32>,
}

impl Edges {
    fn new(blocks: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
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

    fn of(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        self.ends[self.starts[block] as usize..self.starts[block + 1] as usize].iter().map(|&end| end as usize)
    }
}

fn lookup<T: Copy>(by_op: &[(u32, T)], op: usize) -> Option<T> {
    by_op.binary_search_by_key(&(op as u32), |&(op, _)| op).ok().map(|found| by_op[found].1)
}

/// One body. Block 0 is the entry; blocks and operations are in the order that they were built.
#[derive(Clone, Debug)]
pub struct Graph {
    name: String,
    span: Span,
    places: Places,
    supplied: Vec<PlaceId>,
    sites: Vec<Site>,
    ops: Vec<Op>,
    blocks: Vec<Block>,
    successors: Edges,
    predecessors: Edges,
    regions: Vec<Region>,
    statements: Vec<(Span, u32)>,
    facts: Vec<Fact>,
    parameters: Vec<Parameter>,
    calls: Vec<Call>,
    function_values: Vec<Span>,
    /// The writes that can make an alias, in order.
    origins: Vec<(u32, Origin)>,
    /// For each operation on an alias's behalf, in order, where the alias was made.
    alias_spans: Vec<(u32, Span)>,
}

impl Graph {
    /// What to call the body in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of the body.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Its places.
    pub fn places(&self) -> &Places {
        &self.places
    }

    /// What its market supplies. What the market demands are operations of the last block.
    pub fn supplied(&self) -> &[PlaceId] {
        &self.supplied
    }

    /// Its sites.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// Its sites, with their ids.
    pub fn site_ids(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        self.sites.iter().enumerate().map(|(index, site)| (SiteId(index as u32), site))
    }

    /// One site.
    pub fn site(&self, site: SiteId) -> &Site {
        &self.sites[site.index()]
    }

    /// Changes the bid of a site from copy to move or back.
    pub fn set_moved(&mut self, site: SiteId, moved: bool) {
        self.sites[site.index()].bid = if moved { Bid::Move } else { Bid::Copy };
    }

    /// Forbids another bid at `site`.
    pub fn pin(&mut self, site: SiteId, reason: &'static str) {
        self.sites[site.index()].pinned = Some(reason.into());
    }

    /// The index in [`Graph::ops`] of the operation that takes at `site`.
    pub fn op_of(&self, site: SiteId) -> usize {
        self.site(site).op as usize
    }

    /// Its parameters. This and the next two are listed only in a graph that was lowered for aliases.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Its calls.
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

    fn origin(&self, op: usize) -> Origin {
        lookup(&self.origins, op).unwrap_or(Origin::Value)
    }

    fn origin_on_entry(&self, variable: PlaceId) -> Option<Origin> {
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

    /// How many blocks it has.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The indices in [`Graph::ops`] of a block's operations.
    pub fn block_ops(&self, block: usize) -> Range<usize> {
        let end = self.blocks.get(block + 1).map_or(self.ops.len(), |next| next.first_op as usize);
        self.blocks[block].first_op as usize..end
    }

    /// The block that holds an operation.
    pub fn block_of(&self, op: usize) -> usize {
        self.blocks.partition_point(|block| block.first_op as usize <= op) - 1
    }

    /// Whether any path from the entry leads to `block`.
    pub fn is_reachable(&self, block: usize) -> bool {
        self.blocks[block].reachable
    }

    /// The blocks that may follow `block`.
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
