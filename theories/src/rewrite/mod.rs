//! Removing temporaries from straight-line code, under copy semantics.
//!
//! One assignment at a time is left out, and each name that thereby loses its value is replaced by
//! another member of that value's class in an e-graph. The step is kept if the block still does the
//! same and copies no more. None of this is trusted: z3 proves the result.

mod block;
mod cost;
mod expression;
mod place;
mod proof;
mod run;
mod values;

pub use block::Block;
use block::Statement;
pub use place::Place;
use run::{BlockRun, Repair};
use sysm_base::{Edit, Span};
use values::ValueGraph;

/// A shorter block, not yet proved.
#[derive(Debug)]
pub struct Rewrite<'b, 'p> {
    before: &'b Block<'p>,
    after: Vec<Statement<'p>>,
    dead: &'b [Place<'p>],
    removals: Vec<Removal>,
}

/// An assignment that a [`Rewrite`] leaves out.
#[derive(Clone, Copy, Debug)]
pub struct Removal {
    pub statement: Span,
    /// The name that it assigns.
    pub target: Span,
    /// Whether later names were replaced to do without it.
    pub is_forwarded: bool,
}

impl<'p> Block<'p> {
    /// Removes what it can. `dead` are those of [`Block::places`] that nothing needs afterwards.
    pub fn simplify<'b>(&'b self, dead: &'b [Place<'p>]) -> Option<Rewrite<'b, 'p>> {
        let mut rewrite = Rewrite { before: self, after: self.statements.clone(), dead, removals: Vec::new() };
        loop {
            let done = rewrite.removals.len();
            let mut index = 0;
            while index < rewrite.after.len() {
                match rewrite.without(index) {
                    Some((shorter, removal)) => {
                        rewrite.after = shorter;
                        rewrite.removals.push(removal);
                    }
                    None => index += 1,
                }
            }
            if rewrite.removals.len() == done {
                return (done > 0).then_some(rewrite);
            }
        }
    }
}

impl<'p> Rewrite<'_, 'p> {
    /// The assignments to delete; at least one.
    pub fn removals(&self) -> &[Removal] {
        &self.removals
    }

    /// The edits to the statements that stay.
    pub fn replacements(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for value in self.after.iter().filter_map(|statement| statement.value.as_ref()) {
            value.collect_edits(self.before.program, &mut edits);
        }
        edits
    }

    fn without(&self, index: usize) -> Option<(Vec<Statement<'p>>, Removal)> {
        let target = self.after[index].removable_target?;
        if !self.is_worth_trying(index) {
            return None;
        }
        let mut values = ValueGraph::default();
        let mut shorter = self.after.clone();
        let old = BlockRun::of(&mut values, &mut shorter, None)?;
        let removed = shorter.remove(index);
        let repair = Repair::new(self.before.program, &old, removed.value.as_ref()?);
        let new = BlockRun::of(&mut values, &mut shorter, Some(repair))?;
        values.saturate();
        // Folding `n = 10; xs = range(n)` would lose a name and save nothing.
        let pays = !new.is_repaired || new.site_count() < old.site_count();
        let removal = Removal { statement: removed.span, target, is_forwarded: new.is_repaired };
        (pays && cost::may_replace(&mut values, &old, &new, self.dead)).then_some((shorter, removal))
    }

    fn is_worth_trying(&self, index: usize) -> bool {
        let statement = &self.after[index];
        let Some(target) = &statement.target else { return false };
        // `xs = append(xs, 1)` updates a variable; it is no temporary.
        if statement.value.as_ref().is_some_and(|value| value.computes_from(target)) {
            return false;
        }
        let mut later = self.after[index + 1..].iter().filter_map(|later| later.target.as_ref());
        // A write below the target needs the cell that this statement makes.
        if later.find(|later| later.overlaps(target)).is_some_and(|later| !later.covers(target)) {
            return false;
        }
        let writes = self.after.iter().filter_map(|other| other.target.as_ref());
        self.dead.contains(&target.variable())
            || writes.filter(|other| other.root == target.root).count() > 1
            || statement.value.as_ref().and_then(|value| value.place()) == Some(target)
    }
}
