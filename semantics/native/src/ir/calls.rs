//! Which functions lead to which.

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::tree::{Callee, Function, FunctionId, StmtKind, Unit};
use super::visit::{walk, walk_mut};

pub(crate) struct CallGraph {
    /// One for each mention.
    pub callees: Vec<Vec<FunctionId>>,
    /// The sets of functions that lead to each other, each after those that it leads to.
    pub groups: Vec<Vec<FunctionId>>,
    pub group_of: Vec<usize>,
}

impl CallGraph {
    pub fn of(functions: &[Function]) -> Self {
        CallGraph::new(functions.iter().map(Function::callees).collect())
    }

    pub fn new(callees: Vec<Vec<FunctionId>>) -> Self {
        let mut graph = DiGraph::<(), (), usize>::with_capacity(callees.len(), 0);
        let nodes: Vec<NodeIndex<usize>> = callees.iter().map(|_| graph.add_node(())).collect();
        for (caller, callees) in callees.iter().enumerate() {
            graph.extend_with_edges(callees.iter().map(|&callee| (nodes[caller], nodes[callee])));
        }
        let groups: Vec<Vec<FunctionId>> =
            kosaraju_scc(&graph).into_iter().map(|group| group.into_iter().map(NodeIndex::index).collect()).collect();
        let mut group_of = vec![0; callees.len()];
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|&function| group_of[function] = number);
        }
        CallGraph { callees, groups, group_of }
    }

    pub fn is_recursive(&self, function: FunctionId) -> bool {
        self.callees[function].iter().any(|&callee| self.group_of[callee] == self.group_of[function])
    }

    /// For each function, whether it is one of `pending` or one of those leads to it.
    pub fn reached_from(&self, mut pending: Vec<FunctionId>) -> Vec<bool> {
        let mut is_reached = vec![false; self.callees.len()];
        while let Some(function) = pending.pop() {
            if !std::mem::replace(&mut is_reached[function], true) {
                pending.extend(&self.callees[function]);
            }
        }
        is_reached
    }

    /// For each function, whether it or one that it leads to has `property`.
    pub fn reaches(&self, property: impl Fn(FunctionId) -> bool) -> Vec<bool> {
        let mut found = vec![false; self.callees.len()];
        for group in &self.groups {
            let has = group.iter().any(|&one| property(one) || self.callees[one].iter().any(|&callee| found[callee]));
            group.iter().for_each(|&function| found[function] = has);
        }
        found
    }
}

impl Function<'_> {
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        walk(&self.body, &mut |statement| {
            if let StmtKind::Call(_, Callee::Function(callee), _) = statement.kind {
                callees.push(callee);
            }
        });
        callees
    }

    pub fn callees_mut(&mut self, visit: &mut impl FnMut(&mut FunctionId)) {
        walk_mut(&mut self.body, &mut |statement| {
            if let StmtKind::Call(_, Callee::Function(callee), _) = &mut statement.kind {
                visit(callee);
            }
        });
    }
}

impl Unit<'_> {
    pub fn reads_files(&self) -> bool {
        let mut reads = false;
        self.functions
            .iter()
            .for_each(|function| walk(&function.body, &mut |statement| reads |= statement.reads_file()));
        reads
    }

    /// Keeps the functions that the top level leads to.
    pub fn drop_unreachable(&mut self) {
        let mut all: Vec<_> = self.functions.drain(..).map(Some).collect();
        let mut reached = IndexSet::from([0]);
        while let Some(mut function) = reached.get_index(self.functions.len()).and_then(|&next| all[next].take()) {
            function.callees_mut(&mut |callee| *callee = reached.insert_full(*callee).0);
            self.functions.push(function);
        }
    }
}
