//! Bids and asks together, over a whole program, as weighted clauses for a solver.
//!
//! Starting from plain relaxation, a site may become `ref` and a parameter may ask for `ref` or `fwd`.
//! The hard clauses keep every alias valid and read-only, and keep every run from copying more than before.
//!
//! That last rule works by *credit*. An alias has credit if the plain program paid for a copy of its
//! cells. The plain program moves each cell out of that copy at most once, so those moves may become
//! copies without the total rising. A move from anything else may become a `ref`, and never a copy.

mod body;
mod clauses;

use body::{Port, SiteLiterals};
pub use clauses::{Clauses, Literal};
use clauses::{FALSE, TRUE};
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_base::flow::{Ask, Bid, Graph, SiteId};

/// A change to the plain program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Borrow {
    /// A site of the body with this index gets this bid.
    Site(usize, SiteId, Bid),
    /// A parameter of the body with this index, by position, gets this ask.
    Parameter(usize, usize, Ask),
}

/// The choice of bids and asks for one program.
pub struct AliasProblem<'g> {
    graphs: &'g [Graph],
    clauses: Clauses,
    bids: Vec<Vec<SiteLiterals>>,
    ports: Vec<Vec<Port>>,
}

impl<'g> AliasProblem<'g> {
    /// `graphs` list their parameters and calls, and have plain relaxation applied.
    /// Only the bodies for which `is_free` holds may change.
    pub fn new(graphs: &'g [Graph], is_free: impl Fn(usize) -> bool) -> Self {
        let mut problem = AliasProblem { graphs, clauses: Clauses::default(), bids: Vec::new(), ports: Vec::new() };
        for (index, graph) in graphs.iter().enumerate() {
            let (bids, ports) = body::encode(graph, is_free(index), &mut problem.clauses);
            problem.bids.push(bids);
            problem.ports.push(ports);
        }
        problem.link_calls();
        problem
    }

    /// What a solver has to satisfy. The plain program is the assignment that [`Clauses::plain`] gives.
    pub fn clauses(&self) -> &Clauses {
        &self.clauses
    }

    /// The changes that an assignment of the variables stands for.
    pub fn changes(&self, assignment: &[bool]) -> Vec<Borrow> {
        let holds = |literal: Literal| literal.holds(assignment);
        let mut changes = Vec::new();
        for (index, graph) in self.graphs.iter().enumerate() {
            for ((id, site), bids) in graph.site_ids().zip(&self.bids[index]) {
                let bid = match (holds(bids.aliases), holds(bids.moves)) {
                    (true, _) => Bid::Ref,
                    (_, true) => Bid::Move,
                    _ => Bid::Copy,
                };
                if bid != site.bid {
                    changes.push(Borrow::Site(index, id, bid));
                }
            }
            for (position, (parameter, port)) in graph.parameters().iter().zip(&self.ports[index]).enumerate() {
                let ask = match (holds(port.aliases), holds(port.borrows)) {
                    (true, _) => Ask::Ref,
                    (_, true) => Ask::Fwd,
                    _ => Ask::Own,
                };
                if ask != parameter.ask {
                    changes.push(Borrow::Parameter(index, position, ask));
                }
            }
        }
        changes
    }

    fn link_calls(&mut self) {
        let graphs = self.graphs;
        let by_span: FxHashMap<Span, usize> =
            graphs.iter().enumerate().skip(1).map(|(index, graph)| (graph.span(), index)).collect();
        let values: FxHashSet<Span> = graphs.iter().flat_map(|graph| graph.function_values()).copied().collect();
        let mut unknown = FxHashMap::<usize, Vec<Port>>::default();
        for (index, graph) in graphs.iter().enumerate() {
            for call in graph.calls() {
                let count = call.arguments.len();
                let ports = match call.callee.map(|callee| by_span.get(&callee)) {
                    Some(Some(&callee)) if self.ports[callee].len() == count => self.ports[callee].clone(),
                    Some(_) => vec![Port { aliases: FALSE, borrows: FALSE, credit: FALSE }; count],
                    None => unknown.entry(count).or_insert_with(|| self.ports_of_any(count, &values)).clone(),
                };
                call.arguments.iter().zip(ports).for_each(|(&argument, port)| self.pass(index, argument, port));
            }
        }
    }

    /// Ports that stand for those of every function value that takes `count` arguments.
    fn ports_of_any(&mut self, count: usize, values: &FxHashSet<Span>) -> Vec<Port> {
        let is_target =
            |&index: &usize| values.contains(&self.graphs[index].span()) && self.ports[index].len() == count;
        let targets: Vec<usize> = (1..self.graphs.len()).filter(is_target).collect();
        let port = |position: usize| {
            let mut fresh = || if targets.is_empty() { FALSE } else { self.clauses.variable(false) };
            let all = Port { aliases: fresh(), borrows: fresh(), credit: fresh() };
            for each in targets.iter().map(|&target| self.ports[target][position]) {
                self.clauses.require([!all.aliases, each.aliases]);
                self.clauses.require([!all.borrows, each.borrows]);
                self.clauses.require([!each.credit, all.credit]);
            }
            all
        };
        (0..count).map(port).collect()
    }

    fn pass(&mut self, caller: usize, argument: Option<SiteId>, port: Port) {
        let Some(id) = argument else { return self.clauses.require([!port.credit]) };
        let (graph, bids) = (&self.graphs[caller], self.bids[caller][id.index()]);
        self.clauses.require([!port.credit, bids.credit]);
        let weight = body::weight(graph, id);
        if bids.aliases == TRUE {
            self.clauses.prefer([port.borrows], weight / 2);
        } else {
            self.clauses.require([!bids.aliases, port.borrows]);
            // A `fwd` parameter may still copy what it is lent.
            self.clauses.require([!bids.aliases, port.aliases, bids.credit]);
        }
        self.clauses.prefer([!bids.aliases, port.aliases], weight / 2);
    }
}
