//! What the matching needs to know of each routine of one program.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sysm_calculus::resolved::{Callee, ExprKind, Resolved, Root, Stmt, StmtKind};

use super::liveness::has_no_holes;
use super::shape::Shape;

pub(super) struct Outline<'p> {
    pub resolved: &'p Resolved<'p>,
    /// For each routine, the heads of its statements at every depth.
    pub heads: Vec<Vec<Shape<'p>>>,
    /// The routines that the top level can reach, itself first.
    pub used: Vec<usize>,
    /// Whether a routine prints nothing, calls no value, and always ends, at worst in an error.
    pub is_quiet: Vec<bool>,
    /// For each routine, those that it names, and those that name it.
    named: Vec<Vec<usize>>,
    naming: Vec<Vec<usize>>,
}

impl<'p> Outline<'p> {
    pub fn of(resolved: &'p Resolved<'p>) -> Self {
        let count = resolved.routines.len();
        let (mut heads, mut named, mut naming) = (Vec::new(), Vec::new(), vec![Vec::new(); count]);
        for (index, routine) in resolved.routines.iter().enumerate() {
            let mut own = Vec::new();
            routine.walk(&mut |statement| own.push(Shape::of_head(resolved, statement)));
            own.push(Shape::of_demands(resolved, routine));
            named.push(Vec::from_iter(own.iter().flat_map(Shape::functions)));
            named[index].iter().for_each(|&callee| naming[callee].push(index));
            heads.push(own);
        }
        let used = reachable(&named, [0]);
        let mut outline = Outline { resolved, heads, used, is_quiet: vec![false; count], named, naming };
        outline.find_quiet();
        outline
    }

    /// Works up from the routines that name no other, and so never gets to one that recurses.
    fn find_quiet(&mut self) {
        let mut waiting: Vec<usize> = self.named.iter().map(Vec::len).collect();
        let mut ready: Vec<usize> = (0..waiting.len()).filter(|&index| waiting[index] == 0).collect();
        while let Some(index) = ready.pop() {
            let routine = &self.resolved.routines[index];
            let mut is_quiet = has_no_holes(routine);
            routine.walk(&mut |statement| is_quiet &= keeps_quiet(statement));
            if is_quiet {
                self.is_quiet[index] = true;
                for &caller in &self.naming[index] {
                    waiting[caller] -= 1;
                    ready.extend((waiting[caller] == 0).then_some(caller));
                }
            }
        }
    }

    /// Whether a call may leave a hole in its callee.
    pub fn empties_a_capture(&self) -> bool {
        let mut empties = false;
        for &index in &self.used {
            self.resolved.routines[index].walk(&mut |statement| {
                empties |= matches!(&statement.kind, StmtKind::Null(place) if place.root == Root::Closure);
            });
        }
        empties
    }

    pub fn reachable_from(&self, routines: impl IntoIterator<Item = usize>) -> Vec<usize> {
        reachable(&self.named, routines)
    }

    pub fn reaching(&self, routine: usize) -> Vec<usize> {
        reachable(&self.naming, [routine])
    }

    /// The same for routines that differ only in bids and names. No proof rests on it.
    pub fn fingerprint(&self, routine: usize) -> u64 {
        let mut numbers = FxHashMap::default();
        let mut number = |slot| {
            let fresh = numbers.len();
            *numbers.entry(slot).or_insert(fresh)
        };
        FxBuildHasher.hash_one(Vec::from_iter(self.heads[routine].iter().map(|head| head.numbered(&mut number, |_| 0))))
    }
}

/// Whether it neither prints, reads a file nor may go on for ever, but for its blocks and the functions that it names.
pub(super) fn keeps_quiet(statement: &Stmt<'_>) -> bool {
    let mut may_be_noticed = false;
    statement.walk_expressions(&mut |expr| match &expr.kind {
        ExprKind::Call(call) => may_be_noticed |= matches!(call.callee, Callee::Place(_)),
        ExprKind::Builtin(_, builtin) => may_be_noticed |= builtin.reads_file(),
        _ => {}
    });
    !may_be_noticed && !matches!(statement.kind, StmtKind::Observe(_) | StmtKind::While(_))
}

/// In the order that they are met, depth first.
fn reachable(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let (mut pending, mut seen, mut found) = (Vec::from_iter(starts), FxHashSet::default(), Vec::new());
    while let Some(index) = pending.pop() {
        if seen.insert(index) {
            found.push(index);
            pending.extend(edges[index].iter().rev());
        }
    }
    found
}
