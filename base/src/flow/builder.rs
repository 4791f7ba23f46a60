//! How front ends make flow graphs.

use super::places::PlaceTable;
use super::{Block, Call, Edges, Effect, Fact, Graph, Need, Op, Origin, Parameter, PlaceId, Region, Site, SiteId};
use crate::Span;

/// Somewhere to jump to, which may not be placed yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(u32);

/// Builds a [`Graph`] in the order of the text. Operations go at the end of the current block.
#[derive(Debug)]
pub struct Builder {
    places: PlaceTable,
    supplied: Vec<PlaceId>,
    sites: Vec<Site>,
    ops: Vec<Op>,
    blocks: Vec<Block>,
    /// The block of each target that has been placed.
    targets: Vec<Option<u32>>,
    edges: Vec<(u32, Target)>,
    regions: Vec<Region>,
    region: Option<u32>,
    statements: Vec<(Span, u32)>,
    facts: Vec<Fact>,
    origins: Vec<(u32, Origin)>,
    pub parameters: Vec<Parameter>,
    pub calls: Vec<Call>,
    pub function_values: Vec<Span>,
}

impl Default for Builder {
    fn default() -> Self {
        let mut builder = Builder {
            places: PlaceTable::default(),
            supplied: Vec::new(),
            sites: Vec::new(),
            ops: Vec::with_capacity(32),
            blocks: Vec::with_capacity(16),
            targets: Vec::with_capacity(16),
            edges: Vec::with_capacity(16),
            regions: Vec::new(),
            region: None,
            statements: Vec::with_capacity(16),
            facts: Vec::new(),
            origins: Vec::new(),
            parameters: Vec::new(),
            calls: Vec::new(),
            function_values: Vec::new(),
        };
        builder.end_path();
        builder
    }
}

impl Builder {
    /// A new variable, distinct from any other of the same name. It starts as a hole.
    pub fn variable(&mut self, name: &str) -> PlaceId {
        self.places.add(None, name, false)
    }

    /// The field `name` of `parent`.
    pub fn field(&mut self, parent: PlaceId, name: &str) -> PlaceId {
        self.places.field(parent, name, false)
    }

    /// A new field of `parent`, distinct from any other of the same name.
    pub fn distinct_field(&mut self, parent: PlaceId, name: &str) -> PlaceId {
        self.places.add(Some(parent), name, false)
    }

    /// Declares a field that the text spells without its parent.
    pub fn capture(&mut self, closure: PlaceId, name: &str) {
        self.places.field(closure, name, true);
    }

    /// Has the market supply `place`.
    pub fn supply_on_entry(&mut self, place: PlaceId) {
        self.supplied.push(place);
    }

    /// Says that the operations from here on belong to this statement.
    pub fn statement(&mut self, span: Span) {
        self.statements.push((span, self.ops.len() as u32));
    }

    /// Adds an operation.
    pub fn push(&mut self, effect: Effect, place: PlaceId, span: Span) {
        self.ops.push(Op { effect, place, span });
    }

    /// Says what is known here. Every operation has a place, and any will do for this one.
    pub fn fact(&mut self, fact: Fact, place: PlaceId) {
        self.push(Effect::Fact(self.facts.len() as u32), place, Span::default());
        self.facts.push(fact);
    }

    /// Reads `place`.
    pub fn read(&mut self, place: PlaceId, span: Span) {
        self.push(Effect::Demand(Need::Read), place, span);
    }

    /// Writes `place`, which needs the cell of its parent. `effect` is a supply or a null.
    pub fn write(&mut self, effect: Effect, place: PlaceId, span: Span) {
        if let Some(parent) = self.places.parent(place) {
            self.push(Effect::DemandCell, parent, span);
        }
        self.push(effect, place, span);
    }

    /// Adds a site, and the operation that takes its place.
    pub fn take(&mut self, site: Site) -> SiteId {
        let id = SiteId(self.sites.len() as u32);
        let op = self.ops.len() as u32;
        self.push(Effect::Take(id), site.place, site.span);
        self.sites.push(Site { op, ..site });
        id
    }

    /// Writes the whole of `variable` from a site, which makes it an alias if the site's bid is `ref`.
    pub fn bind(&mut self, variable: PlaceId, origin: Origin, span: Span) {
        self.origins.push((self.ops.len() as u32, origin));
        self.push(Effect::Supply, variable, span);
    }

    /// A target to place later.
    pub fn target(&mut self) -> Target {
        self.targets.push(None);
        Target(self.targets.len() as u32 - 1)
    }

    /// Puts `target` here. The current block runs on into it.
    pub fn place(&mut self, target: Target) {
        self.edge(target);
        self.targets[target.0 as usize] = Some(self.blocks.len() as u32);
        self.end_path();
    }

    /// Control may go to `target` from here, or go on.
    pub fn branch(&mut self, target: Target) {
        self.edge(target);
        self.split();
    }

    /// Control goes to `target`. What follows is unreachable until a target is placed.
    pub fn jump(&mut self, target: Target) {
        self.edge(target);
        self.end_path();
    }

    /// Control goes nowhere from here.
    pub fn end_path(&mut self) {
        self.blocks.push(Block { first_op: self.ops.len() as u32, region: self.region, reachable: false });
    }

    /// Opens a branch or a loop, introduced by the text `head`.
    pub fn enter_region(&mut self, is_loop: bool, head: Span) {
        self.regions.push(Region { is_loop, head, parent: self.region });
        self.switch_region(Some(self.regions.len() as u32 - 1));
    }

    /// Closes the innermost branch or loop.
    pub fn leave_region(&mut self) {
        self.switch_region(self.region.and_then(|region| self.regions[region as usize].parent));
    }

    fn switch_region(&mut self, region: Option<u32>) {
        self.region = region;
        match self.blocks.last_mut() {
            Some(block) if block.first_op as usize == self.ops.len() => block.region = region,
            _ => self.split(),
        }
    }

    fn split(&mut self) {
        let next = self.target();
        self.place(next);
    }

    fn edge(&mut self, target: Target) {
        self.edges.push((self.blocks.len() as u32 - 1, target));
    }

    /// The graph.
    ///
    /// # Panics
    /// If a target was jumped to and never placed.
    pub fn finish(self, name: String, span: Span) -> Graph {
        let Builder {
            places,
            supplied,
            sites,
            ops,
            mut blocks,
            targets,
            edges,
            regions,
            statements,
            facts,
            origins,
            parameters,
            calls,
            function_values,
            ..
        } = self;
        let edges = edges.iter().map(|&(from, to)| (from, targets[to.0 as usize].expect("a target was never placed")));
        let successors = Edges::new(blocks.len(), edges.clone());
        let mut pending = vec![0];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut blocks[block].reachable, true) {
                pending.extend(successors.of(block));
            }
        }
        let reversed = edges.filter(|&(from, _)| blocks[from as usize].reachable).map(|(from, to)| (to, from));
        let predecessors = Edges::new(blocks.len(), reversed);
        let places = places.finish();
        let mut graph = Graph {
            name,
            span,
            places,
            supplied,
            sites,
            ops,
            blocks,
            successors,
            predecessors,
            regions,
            statements,
            facts,
            parameters,
            calls,
            function_values,
            origins,
            alias_spans: Vec::new(),
        };
        graph.sever_aliases();
        graph
    }
}
