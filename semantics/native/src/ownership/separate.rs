//! Gives a statement of their own to the operands that would be in the way of a move, or of a call's changes.

use crate::ir::*;

/// How many places of one statement are given room.
const MOST_TAKEN: usize = 16;

pub(super) fn separate<'p>(function: &mut Function<'p>, shapes: &Shapes<'p>) {
    let variables = &mut function.variables;
    walk_blocks(&mut function.body, &mut |block| {
        for mut statement in std::mem::take(block) {
            // Only now is it known which checks can't fail, and those would keep their places from being moved.
            if matches!(&statement.kind, StmtKind::Check(value) if !Typing { shapes, variables }.can_fault(value)) {
                continue;
            }
            let mut separator = Separator { shapes, variables, block };
            separator.statement(&mut statement);
            block.push(statement);
        }
    });
}

struct Separator<'a, 'p> {
    shapes: &'a Shapes<'p>,
    variables: &'a mut Vec<Variable<'p>>,
    block: &'a mut Block<'p>,
}

impl<'p> Separator<'_, 'p> {
    fn statement(&mut self, statement: &mut Stmt<'p>) {
        let (mut taken, mut changed) = (Vec::new(), Vec::new());
        for operand in statement.parts().0 {
            operand.places(&mut |place| match place.access {
                Access::Update => changed.push(place.clone()),
                Access::Copy if taken.len() < MOST_TAKEN => taken.push(place.clone()),
                _ => {}
            });
        }
        // Changing a part of a shared record replaces the record, and no operand may share it again.
        let updated = changed.iter().chain(statement.parts().1[0].filter(|place| place.access == Access::Update));
        let replaced =
            Vec::from_iter(updated.filter_map(|place| self.typing().shared_owners(place).into_iter().next()));
        changed.extend_from_slice(&replaced);
        // The callee must not see its other arguments change. Light ones are passed by value.
        for argument in statement.parts_mut().0 {
            let is_in_the_way = match argument.place() {
                Some(place) => place.access != Access::Update && changed.iter().any(|changed| place.overlaps(changed)),
                None => !replaced.is_empty(),
            };
            if is_in_the_way && self.shapes.is_heavy(self.typing().expr(argument)) {
                self.hoist(argument);
            }
        }
        taken.sort_by_key(|place| place.steps.len());
        for taken in &taken {
            let mut is_found = false;
            statement.operands_mut(&mut |operand| self.make_room(operand, taken, &mut is_found));
        }
    }

    /// Hoists what reads `taken` or its parts, but for its first copy.
    fn make_room(&mut self, expr: &mut Expr<'p>, taken: &Place<'p>, is_found: &mut bool) {
        let is_in_the_way = |place: &Place<'p>| {
            place.depends_on(taken) && place.steps.len() >= taken.steps.len() && place.access != Access::Update
        };
        let (mut reads, mut copies) = (false, false);
        expr.places(&mut |place| {
            reads |= is_in_the_way(place);
            copies |= place == taken;
        });
        let is_heavy = self.shapes.is_heavy(self.typing().expr(expr));
        match expr.place() {
            _ if !reads => {}
            Some(place) if place == taken && !*is_found => *is_found = true,
            Some(place) if is_in_the_way(place) => self.hoist(expr),
            // A light expression goes whole or not at all, since `&&` and `||` may skip their operands.
            _ if !is_heavy && copies => {}
            Some(place) if place.access == Access::Update => {}
            _ if !is_heavy => self.hoist(expr),
            _ => expr.operands_mut(&mut |operand| self.make_room(operand, taken, is_found)),
        }
    }

    fn hoist(&mut self, expr: &mut Expr<'p>) {
        let shape = self.typing().expr(expr);
        self.variables.push(Variable { name: "operand", shape, holding: Holding::Owned, is_temporary: true });
        let variable = self.variables.len() - 1;
        let access = expr.place().map_or(Access::Read, |place| place.access);
        let mut value = std::mem::replace(expr, Expr::variable(variable, access, expr.at));
        value.set_access(if self.shapes.is_heavy(shape) { Access::Copy } else { Access::Read });
        self.block.push(Stmt::assign(variable, value));
    }

    fn typing(&self) -> Typing<'_, 'p> {
        Typing { shapes: self.shapes, variables: self.variables }
    }
}
