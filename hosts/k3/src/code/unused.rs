//! Drops each copy into a variable that nothing reads again. `bind` writes back a part even if the whole is done with,
//! and the part could not be moved elsewhere then.

use rustc_hash::FxHashSet;

use super::tree::*;

/// `live` has the variables that are read after the block, and gets those that it reads before it has declared them.
pub(super) fn drop_unused(block: &mut Block, live: &mut FxHashSet<Var>, variables: &[Variable]) {
    let mut kept = Block::new();
    for mut statement in std::mem::take(block).into_iter().rev() {
        match &mut statement.kind {
            StatementKind::Assign(target, Term::Place(_))
                if !target.is_element() && !live.contains(&target.root) && !variables[target.root].role.is_global() =>
            {
                continue;
            }
            StatementKind::Assign(target, _) if !target.steps.is_empty() => _ = live.insert(target.root),
            StatementKind::Let(variable, _) | StatementKind::Call(variable, ..) => _ = live.remove(variable),
            StatementKind::If(_, then, otherwise) => {
                let mut other = live.clone();
                drop_unused(then, live, variables);
                drop_unused(otherwise, &mut other, variables);
                live.extend(other);
            }
            StatementKind::For(.., body) | StatementKind::Loop(body) => {
                read_by_later_rounds(body, live);
                drop_unused(body, live, variables);
            }
            _ => {}
        }
        statement.reads(&mut |place| _ = live.insert(place.root));
        kept.push(statement);
    }
    block.extend(kept.into_iter().rev());
}

fn read_by_later_rounds(body: &Block, live: &mut FxHashSet<Var>) {
    let mut own = FxHashSet::default();
    walk(body, &mut |statement| {
        let mut note = |place: &Place| live.extend((!own.contains(&place.root)).then_some(place.root));
        statement.reads(&mut note);
        statement.written().into_iter().filter(|place| !place.steps.is_empty()).for_each(note);
        own.extend(if let StatementKind::Let(variable, _) = statement.kind { Some(variable) } else { None });
    });
}
