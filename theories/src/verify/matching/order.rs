//! Statements that only changed places.

use sysm_calculus::resolved::{Root, Stmt, StmtKind};

use super::liveness::{Afterwards, Slots, read_by};
use super::outline::{Outline, keeps_quiet};
use super::shape::{Shape, Token};
use crate::symbolic::Exit;

/// Stands for the running closure among the slots.
const CLOSURE: usize = usize::MAX;

/// The variables of a statement that prints nothing and comes to its end or to an error.
struct Footprint {
    named: Slots,
    written: Slots,
}

impl Footprint {
    fn of<'p>(outline: &Outline<'p>, statement: &Stmt<'p>, matter: &Slots) -> Option<Self> {
        let (mut named, mut written, mut is_quiet) = (Slots::new(), Slots::new(), !jumps_out(statement, false));
        statement.walk(&mut |each| {
            let head = Shape::of_head(outline.resolved, each);
            is_quiet &= keeps_quiet(each) && head.functions().all(|index| outline.is_quiet[index]);
            named.extend(head.variables().chain(head.tokens.contains(&Token::Closure).then_some(CLOSURE)));
            let target = match &each.kind {
                StmtKind::Assign(_, target) | StmtKind::Null(target) | StmtKind::For(_, target) => target,
                StmtKind::Update(update) => &update.place,
                _ => return,
            };
            written.insert(if let Root::Slot(slot) = target.root { slot as usize } else { CLOSURE });
        });
        written.retain(|slot| *slot == CLOSURE || matter.contains(slot));
        is_quiet.then_some(Footprint { named, written })
    }

    /// All errors look alike, so it doesn't matter which of the two fails first.
    fn commutes_with(&self, other: &Self) -> bool {
        self.written.is_disjoint(&other.named) && other.written.is_disjoint(&self.named)
    }
}

fn jumps_out(statement: &Stmt<'_>, is_in_loop: bool) -> bool {
    let is_in_loop = is_in_loop || matches!(statement.kind, StmtKind::For(..) | StmtKind::While(_));
    match statement.kind {
        StmtKind::Return(_) => true,
        StmtKind::Break | StmtKind::Continue => !is_in_loop,
        _ => statement.blocks().flat_map(|block| &block.statements).any(|inner| jumps_out(inner, is_in_loop)),
    }
}

/// Whether `statements`, which meet no hole, do the same when each is put at its position in `moved_to`.
pub(super) fn may_reorder<'p>(
    outline: &Outline<'p>,
    statements: &[Stmt<'p>],
    moved_to: &[usize],
    after: &Afterwards,
) -> bool {
    // Any other variable, such as that of a loop, carries no value from one statement to another.
    let mut matter: Slots = statements.chunks(1).flat_map(read_by).collect();
    matter.extend(Exit::ALL.into_iter().flat_map(|exit| after.at(exit)));
    let footprints: Vec<_> = statements.iter().map(|statement| Footprint::of(outline, statement, &matter)).collect();
    (0..statements.len()).all(|later| {
        (0..later).filter(|&earlier| moved_to[earlier] > moved_to[later]).all(|earlier| {
            matches!((&footprints[earlier], &footprints[later]), (Some(one), Some(other)) if one.commutes_with(other))
        })
    })
}
