//! Replaces `return`, `break` and `continue` by flags, so that the statements around them can be moved.

use crate::ir::*;

/// Whether a jump that is `wanted` leads out of `block`.
pub(super) fn has_jump(block: &[Stmt], wanted: fn(&StmtKind) -> bool) -> bool {
    fn search(block: &[Stmt], wanted: fn(&StmtKind) -> bool, in_loop: bool) -> bool {
        block.iter().any(|statement| match is_exit(statement, in_loop) {
            true => wanted(&statement.kind),
            false => statement.blocks().any(|inner| search(inner, wanted, in_loop || statement.is_loop())),
        })
    }
    search(block, wanted, false)
}

fn is_exit(statement: &Stmt, in_loop: bool) -> bool {
    match statement.kind {
        StmtKind::Return(_) => true,
        StmtKind::Break | StmtKind::Continue => !in_loop,
        _ => false,
    }
}

pub(super) fn set<'p>(flag: Var, value: bool, at: At) -> Stmt<'p> {
    Stmt::assign(flag, ExprKind::Boolean(value).at(at))
}

pub(super) fn when(flag: Var, block: Block<'_>, at: At) -> Stmt<'_> {
    StmtKind::If(Expr::variable(flag, Access::Read, at), block, Block::new()).at(at)
}

pub(super) fn unless(flag: Var, block: Block<'_>, at: At) -> Stmt<'_> {
    StmtKind::If(Expr::unary(UnaryOp::Not, Expr::variable(flag, Access::Read, at), at), block, Block::new()).at(at)
}

/// Makes each jump out of `block` run what `instead` gives for it, and go to the block's end. `flag` is a spare Boolean.
pub(super) fn remove_jumps<'p>(block: &mut Block<'p>, flag: Var, instead: &dyn Fn(Stmt<'p>) -> Block<'p>) {
    let mut remover = Remover { flag, instead, is_flag_read: false };
    remover.block(block, false);
    if remover.is_flag_read {
        block.insert(0, set(flag, false, block[0].at));
    } else {
        let sets_flag =
            |statement: &Stmt| matches!(&statement.kind, StmtKind::Assign(target, _) if target.root == flag);
        walk_blocks(block, &mut |inner| inner.retain(|statement| !sets_flag(statement)));
    }
}

struct Remover<'a, 'p> {
    flag: Var,
    instead: &'a dyn Fn(Stmt<'p>) -> Block<'p>,
    is_flag_read: bool,
}

impl<'p> Remover<'_, 'p> {
    /// Says whether there was a jump.
    fn block(&mut self, block: &mut Block<'p>, in_loop: bool) -> bool {
        let (mut rest, mut jumps) = (std::mem::take(block).into_iter(), false);
        while let Some(mut statement) = rest.next() {
            let (at, is_loop) = (statement.at, statement.is_loop());
            if is_exit(&statement, in_loop) {
                block.extend((self.instead)(statement));
                block.push(set(self.flag, true, at));
                block.extend(in_loop.then(|| StmtKind::Break.at(at)));
                return true;
            }
            let arm = |inner: &mut Block<'p>| (falls_through(inner), self.block(inner, in_loop || is_loop));
            let (goes_on, has_jumps): (Vec<bool>, Vec<bool>) = statement.blocks_mut().map(arm).unzip();
            let mut next = None;
            if has_jumps.contains(&true) {
                jumps = true;
                if !in_loop {
                    let mut after = Block::from_iter(rest.by_ref());
                    self.block(&mut after, false);
                    match (&mut statement.kind, &goes_on[..], &has_jumps[..]) {
                        (StmtKind::If(_, _, arm), [false, _], [_, false])
                        | (StmtKind::If(_, arm, _), [_, false], [false, _]) => arm.extend(after),
                        _ => next = (!after.is_empty()).then(|| unless(self.flag, after, at)),
                    }
                } else if is_loop {
                    next = Some(when(self.flag, vec![StmtKind::Break.at(at)], at));
                }
            }
            self.is_flag_read |= next.is_some();
            block.extend(std::iter::once(statement).chain(next));
        }
        jumps
    }
}
