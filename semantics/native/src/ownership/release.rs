//! Frees a list or a dict after its last use, where more work follows in its block.

use super::usage::Usage;
use crate::ir::*;

pub(super) fn release_early<'p>(function: &mut Function<'p>, shapes: &Shapes<'p>) {
    let (scopes, usage) = (Scopes::of(function), Usage::of(function, shapes));
    let is_aliased =
        |variable: Var| usage.bound[variable].iter().any(|&bound| function.variables[bound].holding == Holding::Alias);
    let list = |(variable, &Variable { shape, holding, .. }): (Var, &Variable)| {
        let is_own = holding == Holding::Owned && !is_aliased(variable) && !scopes.is_loop_local[variable];
        (is_own && matches!(shape, Shape::List(_) | Shape::Dict(_))).then_some((shape, scopes.depth(variable).max(1)))
    };
    let mut lists = Vec::from_iter(function.variables.iter().enumerate().map(list));
    // A literal that never grows is small, and may need no memory of its own.
    let mut may_be_long = Vec::from_iter((0..lists.len()).map(|variable| variable < function.parameters));
    walk(&function.body, &mut |statement| {
        if !matches!(statement.kind, StmtKind::Assign(_, Expr { kind: ExprKind::List(..), .. })) {
            statement.places(&mut |place| may_be_long[place.root] |= place.access.changes());
        }
    });
    lists.iter_mut().zip(may_be_long).for_each(|(list, may_be_long)| *list = list.filter(|_| may_be_long));
    release(&mut function.body, 1, &mut lists);
}

/// `lists` has the shape of each list that is still to be freed, and the depth of the block that declares it.
fn release(block: &mut Block, depth: usize, lists: &mut [Option<(Shape, usize)>]) {
    let (mut reversed, mut work_follows) = (Block::new(), false);
    while let Some(mut statement) = block.pop() {
        let (mut works, at) = (false, statement.at);
        walk(std::slice::from_ref(&statement), &mut |inner| {
            works |= inner.is_loop() || matches!(inner.kind, StmtKind::Call(..));
            inner.places(&mut |place| {
                let Some((shape, _)) = lists[place.root].take_if(|(_, home)| *home == depth) else { return };
                let is_gone = place.access == Access::Move && place.steps.is_empty() && !inner.is_loop();
                if work_follows && !is_gone {
                    reversed.push(Stmt::assign(place.root, ExprKind::Blank(shape).at(at)));
                }
            });
        });
        statement.blocks_mut().for_each(|inner| release(inner, depth + 1, lists));
        work_follows |= works;
        reversed.push(statement);
    }
    block.extend(reversed.into_iter().rev());
}
