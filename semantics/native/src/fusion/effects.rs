//! What statements may do besides changing variables.

use std::ops::BitOr;

use super::finite::is_finite;
use crate::ir::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Effects {
    pub prints: bool,
    /// It may end the run in `error`.
    pub faults: bool,
    /// It may end the run at the limit on nested calls.
    pub recurses: bool,
    /// It may never end.
    pub spins: bool,
}

impl BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects {
            prints: self.prints || other.prints,
            faults: self.faults || other.faults,
            recurses: self.recurses || other.recurses,
            spins: self.spins || other.spins,
        }
    }
}

impl Effects {
    pub fn any(self) -> bool {
        self != Effects::default()
    }

    /// Those of a call of each function.
    pub fn of_calls(unit: &Unit, graph: &CallGraph) -> Vec<Effects> {
        let mut calls = vec![Effects::default(); unit.functions.len()];
        for group in &graph.groups {
            let own = Effects { recurses: graph.is_recursive(group[0]), ..Effects::default() };
            let effects = group.iter().map(|&member| &unit.functions[member]).fold(own, |effects, function| {
                let typing = Typing { shapes: &unit.shapes, variables: &function.variables };
                effects | Effects::of(&function.body, typing, &calls)
            });
            group.iter().for_each(|&member| calls[member] = effects);
        }
        calls
    }

    pub fn of<'p>(block: &[Stmt<'p>], typing: Typing<'_, 'p>, calls: &[Effects]) -> Effects {
        let mut effects = Effects::default();
        walk(block, &mut |statement| {
            effects.prints |= statement.prints();
            effects.faults |= statement_can_fault(statement, typing);
            statement.operands(&mut |operand| effects.faults |= typing.can_fault(operand));
            effects.faults |= statement.parts().1.into_iter().flatten().any(|place| !is_reachable(place, typing));
            match &statement.kind {
                StmtKind::Call(_, Callee::Function(callee), _) => effects = effects | calls[*callee],
                StmtKind::Loop(body) => effects.spins |= !is_finite(body),
                // The fault that was kept may be of either kind.
                StmtKind::Raise(_) => effects.recurses = true,
                _ => {}
            }
        });
        effects
    }
}

pub(super) fn is_list(shape: Shape) -> bool {
    matches!(shape, Shape::List(_))
}

fn statement_can_fault<'p>(statement: &Stmt<'p>, typing: Typing<'_, 'p>) -> bool {
    match &statement.kind {
        StmtKind::Append(list, _) | StmtKind::Each(_, list, _) => !is_list(typing.place(list)),
        StmtKind::Extend(list, more) => !is_list(typing.place(list)) || !is_list(typing.expr(more)),
        StmtKind::If(condition, ..) => typing.expr(condition) != Shape::Boolean,
        StmtKind::Generate(_, series, _) => {
            statement.reads_file() || series.operands.iter().any(|bound| typing.expr(bound) != Shape::Integer)
        }
        StmtKind::Call(_, Callee::Service(..), arguments) => !arguments.is_empty(),
        StmtKind::Callable(..) | StmtKind::Raise(_) => true,
        _ => false,
    }
}

/// A write adds its last field if that is new.
fn is_reachable<'p>(place: &Place<'p>, typing: Typing<'_, 'p>) -> bool {
    match (place.access, place.steps.split_last()) {
        (Access::Write, Some(((Step::Field(_), _), steps))) => {
            let owner = Place { steps: steps.to_vec(), ..*place };
            typing.always_exists(&owner) && matches!(typing.place(&owner), Shape::Record(_))
        }
        _ => typing.always_exists(place),
    }
}
