//! When later statements may run before, or in the midst of, earlier ones.

use rustc_hash::FxHashSet;

use super::effects::Effects;
use super::finite::is_finite;
use super::jumps::has_jump;
use super::variables::each_place;
use crate::ir::*;

/// The variables that statements use. A call that changes a closure's captures writes the variable that holds it.
#[derive(Default)]
pub(super) struct Footprint {
    /// It includes those that are written.
    pub used: FxHashSet<Var>,
    pub written: FxHashSet<Var>,
}

impl Footprint {
    pub fn of(block: &[Stmt]) -> Self {
        let mut footprint = Footprint::default();
        footprint.add(block);
        footprint
    }

    pub fn add(&mut self, block: &[Stmt]) {
        each_place(block, &mut |place| {
            self.used.insert(place.root);
            self.written.extend(place.access.changes().then_some(place.root));
        });
    }

    /// A variable that one of the two writes and the other uses.
    pub fn shared_with(&self, later: &Footprint) -> Option<Var> {
        let written_earlier = self.written.intersection(&later.used);
        let written_later = self.used.intersection(&later.written);
        written_earlier.chain(written_later).copied().min()
    }
}

/// Why `later` can't overtake `earlier`, even with its faults deferred.
pub(super) fn clash(earlier: Effects, later: Effects) -> Option<&'static str> {
    let may_stop = earlier.faults || earlier.recurses || earlier.spins;
    if later.prints && earlier.prints {
        Some("two stages print, and their lines would mix")
    } else if later.prints && may_stop {
        Some("a later stage prints, and an earlier one may fault or never end")
    } else if later.spins && earlier.any() {
        Some("a later stage may never end, and an earlier one may print or fault")
    } else {
        None
    }
}

/// Whether a fault of `later` must wait for `earlier` to finish. It needn't if all that it can hide is another error.
pub(super) fn must_defer(earlier: Effects, later: Effects) -> bool {
    let hides_trace = (later.faults || later.recurses) && earlier.prints;
    let hides_limit = (later.faults || later.recurses) && (earlier.recurses || earlier.spins);
    let hides_error = later.recurses && earlier.faults;
    hides_trace || hides_limit || hides_error
}

/// Whether the statements after `block` may not be reached.
pub(super) fn may_leave(block: &[Stmt]) -> bool {
    has_jump(block, |_| true)
}

/// Whether some elements may not be reached by a loop with this body.
pub(super) fn may_stop_early(body: &[Stmt]) -> bool {
    has_jump(body, |jump| !matches!(jump, StmtKind::Continue))
}

/// A loop that may add to `list` for ever. Only the list's growth would bring it to a limit.
pub(super) fn endless_filler(block: &[Stmt], list: Var) -> Option<At> {
    let mut found = None;
    walk(block, &mut |statement| match &statement.kind {
        StmtKind::Loop(body) if changes(body, list) && !is_finite(body) => found = Some(statement.at),
        _ => {}
    });
    found
}

/// A statement that changes `list` once the loop at `consumer` has begun to read it.
pub(super) fn late_change(block: &[Stmt], list: Var, consumer: usize) -> Option<At> {
    block[consumer..].iter().find(|&statement| changes(statement.alone(), list)).map(|it| it.at)
}

pub(super) fn changes(block: &[Stmt], variable: Var) -> bool {
    let mut changes = false;
    each_place(block, &mut |place| changes |= place.root == variable && place.access.changes());
    changes
}
