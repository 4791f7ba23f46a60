//! Which variables of a body may alias which, so that an operand is never read after its owner changed.

use rustc_hash::FxHashSet;
use sysm_calculus::syntax::{Bid, Expr, ExprKind, Name, Stmt, StmtKind};

use super::Compiler;
use crate::code::Register;

#[derive(Default)]
pub(super) struct Lending {
    holders: FxHashSet<Register>,
    lenders: FxHashSet<Register>,
}

impl Compiler<'_, '_> {
    pub(super) fn find_aliases(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Assign(target, value) => self.note_alias(target, value),
                StmtKind::For(variable, arm) => {
                    self.note_alias(&Name::bare(*variable), &arm.head);
                    self.find_aliases(&arm.block.statements);
                }
                StmtKind::While(arm) => self.find_aliases(&arm.block.statements),
                StmtKind::If(arms, otherwise) => {
                    for block in arms.iter().map(|arm| &arm.block).chain(otherwise) {
                        self.find_aliases(&block.statements);
                    }
                }
                _ => {}
            }
        }
    }

    fn note_alias(&mut self, target: &Name, value: &Expr) {
        if let ExprKind::Name(Some(keyword), source) = &value.without_parens().kind
            && keyword.bid == Bid::Ref
        {
            self.lending.holders.insert(self.route(target).0);
            self.lending.lenders.insert(self.route(source).0);
        }
    }

    /// Whether `name` may be an alias of something in the variable of `changed`.
    pub(super) fn may_alias(&self, name: &Name, changed: &Name) -> bool {
        self.lending.holders.contains(&self.route(name).0) && self.lending.lenders.contains(&self.route(changed).0)
    }
}
