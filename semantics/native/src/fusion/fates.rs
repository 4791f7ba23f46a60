//! Says what became of each list that a loop fills.

use rustc_hash::FxHashMap;
use sysm_base::{ListFate, Source, Span};
use sysm_calculus::library;

use super::frame::Obstacle;
use super::uses::RETURNED;
use crate::ir::*;

pub(super) struct Fates<'a> {
    source: &'a Source,
    fates: Vec<ListFate>,
    /// By where the list is made. Each call of its function may add one.
    obstacles: FxHashMap<Span, Vec<Obstacle>>,
}

impl<'a> Fates<'a> {
    pub fn new(source: &'a Source) -> Self {
        Fates { source, fates: Vec::new(), obstacles: FxHashMap::default() }
    }

    /// How to speak of the list that `variable` gets at `at`, or of one `within` it. The reader knows nothing of the
    /// compiler's own lists, nor of those that a built-in function keeps to itself.
    fn subject(&self, variable: Variable, at: At, within: bool) -> Option<String> {
        let (name, text) = (variable.name, self.source.slice(at.0));
        let is_result = text.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('));
        let whole = if is_result && (library::function(name).is_some() || Builtin::named(name).is_some()) {
            format!("the result of `{name}`")
        } else if variable.is_temporary {
            return None;
        } else {
            format!("`{name}`")
        };
        Some(if within { format!("a list in {whole}") } else { whole })
    }

    pub fn refuse(&mut self, variable: Variable, list: At, obstacle: Obstacle) {
        if self.subject(variable, list, false).is_some() {
            self.obstacles.entry(list.0).or_default().push(obstacle);
        }
    }

    pub fn fuse(&mut self, variable: Variable, list: At, within: bool, consumers: &[At]) {
        let Some(subject) = self.subject(variable, list, within) else { return };
        let mut lines = Vec::from_iter(consumers.iter().map(|at| self.source.line(at.0.start)));
        lines.sort_unstable();
        lines.dedup();
        let lines = Vec::from_iter(lines.iter().map(u32::to_string));
        let sentence = match &lines[..] {
            [] => format!("{subject} is fused into a count of its elements"),
            [line] => format!("{subject} is fused into the loop on line {line}"),
            [lines @ .., last] => format!("{subject} is fused into the loops on lines {} and {last}", lines.join(", ")),
        };
        self.fates.push(ListFate { span: list.0, is_fused: true, sentence });
    }

    /// Adds the lists that `unit` still fills, and gives all in order.
    pub fn finish(mut self, unit: &Unit) -> Vec<ListFate> {
        for function in &unit.functions {
            let mut firsts = FxHashMap::from_iter((0..function.parameters).map(|parameter| (parameter, (0, None))));
            self.find_filled(function, &function.body, 0, &mut firsts);
        }
        self.fates.sort();
        self.fates.dedup();
        self.fates
    }

    /// `firsts` has, for each variable, how many loops are around its first mention, and where that is.
    fn find_filled(
        &mut self,
        function: &Function,
        block: &[Stmt],
        loops: usize,
        firsts: &mut FxHashMap<Var, (usize, Option<At>)>,
    ) {
        for statement in block {
            statement.places(&mut |place| _ = firsts.entry(place.root).or_insert((loops, Some(statement.at))));
            if let StmtKind::Append(list, _) | StmtKind::Extend(list, _) = &statement.kind
                && let ((outer_loops, first), variable) = (firsts[&list.root], function.variables[list.root])
                && outer_loops < loops
            {
                let within = !list.steps.is_empty();
                let (at, otherwise) = match first.filter(|_| !within) {
                    Some(first) if matches!(variable.shape, Shape::List(_)) => {
                        (first, "it doesn't start as a new list")
                    }
                    Some(first) => (first, "its variable may hold more than a list"),
                    None if within => (statement.at, "it is part of another value"),
                    None => (statement.at, "it is passed in"),
                };
                self.subject(variable, at, within).inspect(|subject| self.keep(at, subject, otherwise));
            }
            let loops = loops + usize::from(statement.is_loop());
            statement.blocks().for_each(|inner| self.find_filled(function, inner, loops, firsts));
        }
    }

    fn keep(&mut self, list: At, subject: &str, otherwise: &str) {
        let obstacles = self.obstacles.get(&list.0).map_or(&[][..], Vec::as_slice);
        // What stopped a caller says more than that the list was returned to it.
        let obstacle = obstacles.iter().find(|obstacle| obstacle.reason != RETURNED).or(obstacles.last());
        let sentence = match obstacle {
            Some(Obstacle { reason, at }) => {
                format!("{subject} stays: {reason} (line {})", self.source.line(at.0.start))
            }
            None => format!("{subject} stays: {otherwise}"),
        };
        self.fates.push(ListFate { span: list.0, is_fused: false, sentence });
    }
}
