//! How front ends make flow graphs.

use super::graph::{Block, Edges};
use super::places::PlaceTable;
use super::{Call, Effect, Fact, Graph, Need, Op, Origin, Parameter, PlaceId, Region, Site, SiteId};
use crate::Span;

/// Somewhere to jump to, which may not be placed yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(u32);

/// Builds a [`Graph`] in the order of the text. Operations go at the end of the current block.
#[derive(Debug)]
pub struct Builder {
    /// All but its places and edges, which are kept apart until the end.
    graph: Graph,
    places: PlaceTable,
    /// The block of each target that has been placed.
    targets: Vec<Option<u32>>,
    edges: Vec<(u32, Target)>,
    region: Option<u32>,
}

impl Default for Builder {
    fn default() -> Self {
        let (ops, blocks, statements) = (Vec::with_capacity(32), Vec::with_capacity(16), Vec::with_capacity(16));
        let graph = Graph { ops, blocks, statements, ..Graph::default() };
        let (targets, edges) = (Vec::with_capacity(16), Vec::with_capacity(16));
        let mut builder = Builder { graph, places: PlaceTable::default(), targets, edges, region: None };
        builder.end_path();
        builder
    }
}

impl Builder {
    /// A new variable, distinct from any other of the same name. It starts as a hole.
    pub fn variable(&mut self, name: &str) -> PlaceId {
        self.places.add(None, name, false)
    }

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
        self.graph.supplied.push(place);
    }

    pub fn parameter(&mut self, parameter: Parameter) {
        self.graph.parameters.push(parameter);
    }

    pub fn call(&mut self, call: Call) {
        self.graph.calls.push(call);
    }

    /// Says that the body makes a value of the function at `span`.
    pub fn function_value(&mut self, span: Span) {
        self.graph.function_values.push(span);
    }

    /// Says that the operations from here on belong to this statement.
    pub fn statement(&mut self, span: Span) {
        self.graph.statements.push((span, self.graph.ops.len() as u32));
    }

    pub fn push(&mut self, effect: Effect, place: PlaceId, span: Span) {
        self.graph.ops.push(Op { effect, place, span });
    }

    /// Says what is known here. Every operation has a place, and any will do for this one.
    pub fn fact(&mut self, fact: Fact, place: PlaceId) {
        self.push(Effect::Fact(self.graph.facts.len() as u32), place, Span::default());
        self.graph.facts.push(fact);
    }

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
        let id = SiteId(self.graph.sites.len() as u32);
        let op = self.graph.ops.len() as u32;
        self.push(Effect::Take(id), site.place, site.span);
        self.graph.sites.push(Site { op, ..site });
        id
    }

    /// Writes the whole of `variable` from a site, which makes it an alias if the site's bid is `ref`.
    pub fn bind(&mut self, variable: PlaceId, origin: Origin, span: Span) {
        self.graph.origins.push((self.graph.ops.len() as u32, origin));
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
        self.targets[target.0 as usize] = Some(self.graph.blocks.len() as u32);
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
        self.graph.blocks.push(Block { first_op: self.graph.ops.len() as u32, region: self.region, reachable: false });
    }

    /// Opens a branch or a loop, introduced by the text `head`.
    pub fn enter_region(&mut self, is_loop: bool, head: Span) {
        self.graph.regions.push(Region { is_loop, head, parent: self.region });
        self.switch_region(Some(self.graph.regions.len() as u32 - 1));
    }

    /// Closes the innermost branch or loop.
    pub fn leave_region(&mut self) {
        self.switch_region(self.region.and_then(|region| self.graph.regions[region as usize].parent));
    }

    fn switch_region(&mut self, region: Option<u32>) {
        self.region = region;
        match self.graph.blocks.last_mut() {
            Some(block) if block.first_op as usize == self.graph.ops.len() => block.region = region,
            _ => self.split(),
        }
    }

    fn split(&mut self) {
        let next = self.target();
        self.place(next);
    }

    fn edge(&mut self, target: Target) {
        self.edges.push((self.graph.blocks.len() as u32 - 1, target));
    }

    /// # Panics
    /// If a target was jumped to and never placed.
    pub fn finish(self, name: String, span: Span) -> Graph {
        let mut graph = Graph { name, span, places: self.places.finish(), ..self.graph };
        let block_of = |target: Target| self.targets[target.0 as usize].expect("a target was never placed");
        let edges = self.edges.iter().map(|&(from, to)| (from, block_of(to)));
        graph.successors = Edges::new(graph.blocks.len(), edges.clone());
        let mut pending = vec![0];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut graph.blocks[block].reachable, true) {
                pending.extend(graph.successors(block));
            }
        }
        let reversed = edges.filter(|&(from, _)| graph.is_reachable(from as usize)).map(|(from, to)| (to, from));
        graph.predecessors = Edges::new(graph.blocks.len(), reversed);
        graph.sever_aliases();
        graph
    }
}
