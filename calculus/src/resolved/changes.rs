//! Whether an operand can be left where it lies while later ones are evaluated.

use rustc_hash::FxHashSet;
use sysm_base::flow::Bid;

use super::tree::{Callee, Expr, ExprKind, Place, Root, Routine, StmtKind};

/// What the expressions of one routine may change, directly or through its aliases.
#[derive(Debug, Default)]
pub struct Changes {
    aliases: FxHashSet<Root>,
    owners: FxHashSet<Root>,
}

impl Changes {
    pub fn of(routine: &Routine<'_>) -> Self {
        let mut changes = Changes::default();
        routine.walk(&mut |statement| {
            let (value, target) = match &statement.kind {
                StmtKind::Assign(value, target) => (value, target),
                StmtKind::For(arm, target) => (&arm.head, target),
                _ => return,
            };
            if let Some(owner) = value.aliased() {
                changes.aliases.insert(target.root);
                changes.owners.insert(owner.root);
            }
        });
        changes
    }

    /// Whether evaluating `later` may change what `place` holds. Only a move or a call can.
    pub fn may_change(&self, later: &Expr<'_>, place: &Place<'_>) -> bool {
        let reaches = |changed: &Place<'_>| {
            place.overlaps(changed) || (self.aliases.contains(&place.root) && self.owners.contains(&changed.root))
        };
        let mut found = false;
        later.walk(&mut |part| match &part.kind {
            ExprKind::Take(moved, Bid::Move, _) => found |= reaches(moved),
            ExprKind::Call(call) if let Callee::Place(callee) = &call.callee => found |= reaches(callee),
            _ => {}
        });
        found
    }
}
