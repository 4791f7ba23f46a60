//! What statements do with the rows of groups.

use crate::fusion::frame::Frame;
use crate::fusion::window::Window;
use crate::ir::*;

/// Through how many copies a group is followed.
const MOST_COPIES: usize = 64;

/// The rows to which `statement` appends, if they lie in a group of `list`.
pub(crate) fn rows_added<'a, 'p>(statement: &'a Stmt<'p>, list: Var) -> Option<&'a Place<'p>> {
    let StmtKind::Append(rows, _) = &statement.kind else { return None };
    let [(Step::Element(_), _), path @ ..] = &rows.steps[..] else { return None };
    (rows.root == list && path.iter().all(|(step, _)| matches!(step, Step::Field(_)))).then_some(rows)
}

/// Where `rows` lie in a group that is held by the variable `group`.
pub(super) fn rows_of<'p>(group: Var, rows: &Place<'p>) -> Place<'p> {
    Place { root: group, steps: rows.steps[1..].to_vec(), access: Access::Copy }
}

impl<'p> Frame<'_, 'p> {
    /// A statement that may notice what `rows` hold, there or in a copy.
    pub(super) fn look_at<'a>(&'a self, window: &'a Window<'p>, rows: &Place<'p>) -> Option<At> {
        let (mut pending, mut found, mut budget) = (vec![(&window.statements, rows.clone())], None, MOST_COPIES);
        while let Some((block, hidden)) = pending.pop().filter(|_| found.is_none()) {
            walk(block, &mut |statement| {
                let mut looks = 0;
                statement.places(&mut |place| looks += usize::from(notices(statement, place, &hidden)));
                let mut pass = |block: &'a Block<'p>, root: Var, place: &Place<'p>, skipped: usize| {
                    let depth = place.steps.len() + skipped;
                    let is_lost = std::ptr::eq(block, &window.statements) && window.elsewhere.contains(&root);
                    if notices(statement, place, &hidden) && depth < hidden.steps.len() && !is_lost && budget > 0 {
                        pending.push((block, Place { root, steps: hidden.steps[depth..].to_vec(), ..hidden }));
                        (looks, budget) = (looks - 1, budget - 1);
                    }
                };
                match &statement.kind {
                    StmtKind::Each(target, list, _) if target.steps.is_empty() => pass(block, target.root, list, 1),
                    StmtKind::Assign(target, Expr { kind: ExprKind::Place(place), .. }) if target.steps.is_empty() => {
                        pass(block, target.root, place, 0);
                    }
                    StmtKind::Call(_, Callee::Function(callee), arguments) if self.sealed[*callee].is_none() => {
                        for (parameter, argument) in arguments.iter().enumerate() {
                            let place = argument.place().filter(|place| !place.access.changes());
                            place.inspect(|place| pass(&self.functions[*callee].body, parameter, place, 0));
                        }
                    }
                    _ => {}
                }
                found = found.or((looks > 0).then_some(statement.at));
            });
        }
        found
    }
}

/// Whether `place`, which `statement` names, depends on what `hidden` holds.
fn notices<'p>(statement: &Stmt<'p>, place: &Place<'p>, hidden: &Place<'p>) -> bool {
    let is_target = statement.parts().1[0].is_some_and(|target| std::ptr::eq(target, place)) && place.access.changes();
    let is_checked =
        matches!(&statement.kind, StmtKind::Check(Expr { kind: ExprKind::Place(it), .. }) if std::ptr::eq(it, place));
    let needs_no_value = is_target || is_checked || place.access == Access::Write;
    place.depends_on(hidden) && (place.steps.len() > hidden.steps.len() || !needs_no_value)
}

/// A statement that changes some group's rows, other than by adding a group or a row.
pub(super) fn other_change<'p>(window: &Window<'p>, rows: &Place<'p>) -> Option<At> {
    let mut found = None;
    walk(&window.statements[window.birth + 1..], &mut |statement| {
        let adds_row = rows_added(statement, window.list).is_some_and(|target| target.steps.len() == rows.steps.len());
        let is_known = adds_row || statement.appended(window.list).is_some();
        statement.places(&mut |place| {
            found = found.or((place.access.changes() && place.overlaps(rows) && !is_known).then_some(statement.at));
        });
    });
    found
}

/// Whether every group is written as a literal with no rows.
pub(super) fn starts_empty<'p>(window: &Window<'p>, rows: &Place<'p>) -> bool {
    fn is_empty<'p>(value: &Expr<'p>, path: &[(Step<'p>, At)]) -> bool {
        match (&value.kind, path) {
            (ExprKind::List(_, elements), []) => elements.is_empty(),
            (ExprKind::List(_, groups), [(Step::Element(_), _), rest @ ..]) => {
                groups.iter().all(|it| is_empty(it, rest))
            }
            (ExprKind::Record(_, _, fields), [(Step::Field(wanted), _), rest @ ..]) => {
                fields.iter().any(|(name, value)| name == wanted && is_empty(value, rest))
            }
            _ => false,
        }
    }
    let mut all = true;
    walk(&window.statements, &mut |statement| match &statement.kind {
        StmtKind::Append(list, group) if list.variable() == Some(window.list) => {
            all &= is_empty(group, &rows.steps[1..])
        }
        StmtKind::Assign(list, groups) | StmtKind::Extend(list, groups) if list.variable() == Some(window.list) => {
            all &= is_empty(groups, &rows.steps);
        }
        _ => {}
    });
    all
}
