//! The lists that get an element in every round of a loop, and can so be given their room at once.

use crate::ir::*;

/// Of those for which `outer` holds.
pub(super) fn filled<'s, 'p>(body: &'s [Stmt<'p>], outer: impl Fn(&Place<'p>) -> bool) -> Vec<&'s Place<'p>> {
    let mut lists = Vec::from_iter(body.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Append(list, _) if outer(list) => Some(list),
        _ => None,
    }));
    lists.dedup();
    lists.truncate(8);
    if !lists.is_empty() {
        walk(body, &mut |statement| match statement.kind {
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => lists.clear(),
            _ => statement.places(&mut |place| {
                lists.retain(|list| !(matches!(place.access, Access::Write | Access::Move) && place.contains(list)));
            }),
        });
    }
    lists
}
