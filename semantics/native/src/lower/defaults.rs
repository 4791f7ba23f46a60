//! `d[k] = f(get(d, k, x))` adds `x` first if the key is new, and can then change the value where it lies.

use crate::ir::*;

/// How many statements may lie between the `get` and the assignment.
const LONGEST_GAP: usize = 16;

pub(super) fn add_first(function: &mut Function) {
    walk_blocks(&mut function.body, &mut |block| {
        let mut rest = std::mem::take(block).into_iter();
        while let Some(mut statement) = rest.next() {
            let read = turn_around(&mut statement, rest.as_slice());
            block.extend([statement].into_iter().chain(read));
        }
    });
}

/// Makes a `get` add its default, if `later` assigns to its key. Gives the statement that then reads the value.
fn turn_around<'p>(statement: &mut Stmt<'p>, later: &[Stmt<'p>]) -> Option<Stmt<'p>> {
    let StmtKind::If(has, found, missing) = &statement.kind else { return None };
    let (ExprKind::Builtin(_, Builtin::Has, operands), [read], [default]) = (&has.kind, &found[..], &missing[..])
    else {
        return None;
    };
    let (StmtKind::Assign(value, element), StmtKind::Assign(same, default)) = (&read.kind, &default.kind) else {
        return None;
    };
    let (element, mut tested) = (element.place()?, operands[0].place()?.clone());
    tested.steps.push((Step::Element(operands[1].clone()), has.at));
    let mut indices = Vec::new();
    element.operands(&mut |index| index.places(&mut |place| indices.push(place.root)));
    let is_apart = |variable| variable != element.root && !indices.contains(&variable);
    let is_get = value == same && element.is(&tested) && value.variable().is_some_and(is_apart);
    if !is_get || indices.contains(&element.root) || !is_assigned_next(element, &indices, later) {
        return None;
    }
    let (read, add) = (read.clone(), StmtKind::Assign(element.with(Access::Write), default.clone()).at(statement.at));
    statement.kind = StmtKind::If(Expr::unary(UnaryOp::Not, has.clone(), has.at), vec![add], Block::new());
    Some(read)
}

/// Whether the run assigns `element` or faults, before it looks at its dict or changes one of the `indices`.
fn is_assigned_next<'p>(element: &Place<'p>, indices: &[Var], later: &[Stmt<'p>]) -> bool {
    for statement in later.iter().take(LONGEST_GAP) {
        let (StmtKind::Assign(..)
        | StmtKind::Call(..)
        | StmtKind::Append(..)
        | StmtKind::Extend(..)
        | StmtKind::Check(_)) = statement.kind
        else {
            break;
        };
        let is_target = |place: &Place<'p>| place.access == Access::Write && place.is(element);
        let mut is_disturbed = false;
        statement.places(&mut |place| {
            is_disturbed |= (place.root == element.root && !is_target(place))
                || (place.access.changes() && indices.contains(&place.root));
        });
        if is_disturbed || statement.parts().1[0].is_some_and(is_target) {
            return !is_disturbed;
        }
    }
    false
}
