//! Puts a function's body in the place of its call.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::conditions::Footprint;
use super::frame::{Attempt, Frame, copy_of, obstacle};
use super::jumps::remove_jumps;
use super::variables::rename;
use crate::ir::*;

impl<'p> Frame<'_, 'p> {
    /// Inlines the statement at `index`, if it is a call. Says whether it was.
    pub fn inline(&mut self, block: &mut Block<'p>, index: usize) -> Attempt<bool> {
        let Stmt { kind: StmtKind::Call(target, Callee::Function(id), arguments), at } = &block[index] else {
            return Ok(false);
        };
        let callee = &self.functions[*id];
        if let Some(reason) = self.sealed[*id] {
            return obstacle(format!("it goes through `{}`, which {reason}", callee.name), *at);
        }
        let (mut body, mut statements, at) = (callee.body.clone(), Block::new(), *at);
        let Footprint { used, written } = Footprint::of(&body);
        let closure = arguments.first().and_then(Expr::place).filter(|held| held.access.changes());
        let mut names = FxHashMap::default();
        for own in BTreeSet::from_iter(used.into_iter().chain(0..callee.parameters)) {
            let (variable, argument) = (callee.variables[own], arguments.get(own));
            let is_unchanged = closure.is_none() && !written.contains(&own);
            let same = argument.and_then(Expr::variable_read).filter(|&given| self.shape(given) == variable.shape);
            if let Some(given) = same.filter(|_| is_unchanged) {
                names.insert(own, given);
            } else {
                names.insert(own, self.add(variable));
                statements.extend(argument.map(|argument| Stmt::assign(names[&own], kept(argument.clone()))));
            }
        }
        rename(&mut body, &names);
        let result = self.remove_returns(&mut body, callee.result, at);
        statements.extend(body);
        let give = |place: &Place<'p>, value| StmtKind::Assign(place.with(Access::Write), copy_of(value, at)).at(at);
        statements.extend(closure.map(|held| give(held, names[&0])));
        statements.extend(target.as_ref().zip(result).map(|(target, result)| give(target, result)));
        block.splice(index..=index, statements);
        Ok(true)
    }

    /// Makes each `return` go to the end of `block`. Gives the variable that then has the result.
    fn remove_returns(&mut self, block: &mut Block<'p>, shape: Option<Shape>, at: At) -> Option<Var> {
        let mut returned = Vec::new();
        walk(block, &mut |statement| {
            if let StmtKind::Return(Some(value)) = &statement.kind {
                returned.push(value.variable_read());
            }
        });
        let is_plain = returned.len() == 1 && matches!(block.last()?.kind, StmtKind::Return(_));
        returned.dedup();
        let result = match returned[..] {
            [Some(only)] => Some(only),
            _ => shape.map(|shape| self.temporary("result", shape)),
        };
        let new = result.filter(|_| returned != [result]);
        remove_jumps(block, self.temporary("has_returned", Shape::Boolean), &|jump| keep_result(jump, new));
        block.splice(..0, new.filter(|_| !is_plain).map(|new| self.blank(new, at)));
        result
    }
}

/// What assigns the value of `jump`, if that is a `return`, to `result`.
pub(super) fn keep_result(jump: Stmt<'_>, result: Option<Var>) -> Block<'_> {
    match (jump.kind, result) {
        (StmtKind::Return(Some(value)), Some(result)) => vec![Stmt::assign(result, value)],
        _ => Block::new(),
    }
}
