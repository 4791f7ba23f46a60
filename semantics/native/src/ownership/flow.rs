//! A function as the flow graph that the analyses read.

use sysm_base::Span;
use sysm_base::flow::{Builder, Graph, PlaceId, Target};

use crate::ir::*;

/// All the elements of a list count as this one field.
const ELEMENTS: &str = "[]";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    /// The statement is reached, and evaluates its operands.
    Start,
    /// A loop begins a round.
    Round,
}

pub(super) struct Flow {
    pub graph: Builder,
    /// Each variable's place. They are numbered alike.
    pub roots: Vec<PlaceId>,
    /// For each loop that is open, where `continue` and `break` lead.
    loops: Vec<(Target, Target)>,
    exit: Target,
}

impl Flow {
    pub fn new(function: &Function, begins_assigned: impl Fn(Var) -> bool) -> Self {
        let mut graph = Builder::default();
        let roots = Vec::from_iter(function.variables.iter().map(|variable| graph.variable(variable.name)));
        (0..roots.len()).filter(|&it| begins_assigned(it)).for_each(|variable| graph.supply_on_entry(roots[variable]));
        Flow { exit: graph.target(), graph, roots, loops: Vec::new() }
    }

    /// The place that the first `steps` steps of `place` lead to.
    pub fn path(&mut self, place: &Place, steps: usize) -> PlaceId {
        place.steps[..steps].iter().fold(self.roots[place.root], |owner, (step, _)| match step {
            Step::Field(name) => self.graph.field(owner, name),
            Step::Element(_) => self.graph.field(owner, ELEMENTS),
        })
    }

    pub fn place(&mut self, place: &Place) -> PlaceId {
        self.path(place, place.steps.len())
    }

    pub fn elements(&mut self, list: PlaceId) -> PlaceId {
        self.graph.field(list, ELEMENTS)
    }

    /// `effects` adds each statement's operations. The caller of the function reads the places that it updates.
    pub fn finish<'p>(
        mut self,
        function: &Function<'p>,
        effects: &mut impl FnMut(&mut Flow, &Stmt<'p>, Moment),
    ) -> Graph {
        self.block(&function.body, effects);
        self.graph.place(self.exit);
        for (variable, &root) in function.variables.iter().zip(&self.roots) {
            if variable.holding == Holding::Updated {
                self.graph.read(root, Span::default());
            }
        }
        self.graph.finish(String::new(), Span::default())
    }

    fn block<'p>(&mut self, block: &[Stmt<'p>], effects: &mut impl FnMut(&mut Flow, &Stmt<'p>, Moment)) {
        for statement in block {
            effects(self, statement, Moment::Start);
            match (&statement.kind, self.loops.last()) {
                (StmtKind::If(_, then, otherwise), _) => self.branches(then, otherwise, effects),
                (StmtKind::Defer(_, body), _) => self.branches(body, &[], effects),
                (StmtKind::Loop(body) | StmtKind::Generate(_, _, body) | StmtKind::Each(_, _, body), _) => {
                    let (head, end) = (self.graph.target(), self.graph.target());
                    self.graph.place(head);
                    if !matches!(statement.kind, StmtKind::Loop(_)) {
                        self.graph.branch(end);
                        effects(self, statement, Moment::Round);
                    }
                    self.loops.push((head, end));
                    self.block(body, effects);
                    self.loops.pop();
                    self.graph.jump(head);
                    self.graph.place(end);
                }
                (StmtKind::Continue, Some(&(target, _))) | (StmtKind::Break, Some(&(_, target))) => {
                    self.graph.jump(target)
                }
                (StmtKind::Return(_), _) => self.graph.jump(self.exit),
                _ => {}
            }
        }
    }

    fn branches<'p>(
        &mut self,
        then: &[Stmt<'p>],
        otherwise: &[Stmt<'p>],
        effects: &mut impl FnMut(&mut Flow, &Stmt<'p>, Moment),
    ) {
        let (other, end) = (self.graph.target(), self.graph.target());
        self.graph.branch(other);
        self.block(then, effects);
        self.graph.jump(end);
        self.graph.place(other);
        self.block(otherwise, effects);
        self.graph.place(end);
    }
}
