//! Rewrites the other ways to read each of a list's elements as plain loops over it.

use super::conditions::{Footprint, changes, may_leave};
use super::effects::is_list;
use super::frame::{Attempt, Frame, append, copy_of, increment, zero};
use super::variables::each_place_mut;
use super::window::{Name, Window};
use crate::ir::*;

impl<'p> Frame<'_, 'p> {
    /// Leaves one variable for the list, and brings out the loops that only an empty list would skip.
    pub fn bring_out_loops(&mut self, window: &mut Window<'p>) -> Attempt {
        let mut names = self.follow(window, &mut |_| None)?;
        while self.lift_from_guard(window, &names)? {
            names = self.follow(window, &mut |_| None)?;
        }
        self.unify(window, &names)?;
        let is_list = is_list(self.shape(window.list));
        for index in (window.birth + 1..window.statements.len()).rev().filter(|_| is_list) {
            self.loop_for_concat(window, index);
            self.loop_for_indices(window, index);
        }
        Ok(())
    }

    /// Moves statements from the start of `if len(list) > 0 {…}` to before it, where that changes nothing for an empty
    /// list. Says whether it did anything.
    fn lift_from_guard(&mut self, window: &mut Window<'p>, names: &[Name]) -> Attempt<bool> {
        let is_name = |variable| names.iter().any(|&(name, _)| name == variable);
        for index in window.birth + 1..window.statements.len() {
            let guard = &window.statements[index];
            let StmtKind::If(condition, then, otherwise) = &guard.kind else { continue };
            let Some((_, is_then)) = emptiness_test(condition).filter(|&(list, _)| is_name(list)) else { continue };
            let mut arm = if is_then { then.clone() } else { otherwise.clone() };
            let Some(last) = arm.iter().rposition(|it| names.iter().any(|&(name, _)| it.mentions(name))) else {
                continue;
            };
            let locals = window.locals(&arm);
            let is_unnoticed = |statement: &Stmt<'p>| {
                let is_private = Footprint::of(statement.alone()).written.iter().all(|it| locals.contains(it));
                is_private && !self.effects(statement.alone()).any() && !may_leave(statement.alone())
            };
            let is_loop = |statement: &Stmt| statement.looped().or(counted(statement)).is_some_and(is_name);
            let count = arm[..=last].iter().take_while(|it| is_loop(it) || is_unnoticed(it)).count();
            let lifted = Block::from_iter(arm.drain(..count));
            if count > 0 || (arm[0].passes(is_name) && self.inline(&mut arm, 0)?) {
                *window.statements[index].blocks_mut().nth(usize::from(!is_then)).expect("it has two arms") = arm;
                window.statements.splice(index..index, lifted);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Rewrites `other = concat(other, list)`.
    fn loop_for_concat(&mut self, window: &mut Window<'p>, index: usize) {
        let statement = &mut window.statements[index];
        if let StmtKind::Extend(other, more) = &statement.kind
            && more.variable_read() == Some(window.list)
            && let Some(other) = other.variable().filter(|&other| other != window.list)
            && self.shape(other) == self.shape(window.list)
        {
            let (element, at) = (self.temporary("element", self.shapes.element(self.shape(other))), statement.at);
            statement.kind = each(element, window.list, vec![append(other, copy_of(element, at), at)]);
        }
    }

    /// Rewrites `for i in range(len(list)) {…}` whose body reads `at(list, i)`.
    fn loop_for_indices(&mut self, window: &mut Window<'p>, index: usize) {
        let (list, (earlier, later)) = (window.list, window.statements.split_at(index));
        let Stmt { kind: StmtKind::Generate(target, series, body), at } = &later[0] else { return };
        let Some(counter) = target.variable().filter(|&counter| !changes(body, counter)) else { return };
        if !series.count().is_some_and(|end| is_length(end, list, earlier)) || changes(body, list) {
            return;
        }
        let (mut body, at, mut reads) = (body.clone(), *at, 0);
        let is_elsewhere = !window.locals(later[0].alone()).contains(&counter);
        let mut element = self.temporary("element", self.shapes.element(self.shape(list)));
        let current = Place::element(list, counter, Access::Read, at);
        each_place_mut(&mut body, &mut |place| {
            if current.contains(place) {
                place.rebase(1, &Place::whole(element, Access::Read));
                reads += 1;
            }
        });
        if let Some((named, source)) = body.first().and_then(Stmt::copied)
            && reads == 1
            && source == element
            && named != counter
        {
            body.remove(0);
            element = named;
        }
        let mut statements = Block::new();
        if is_elsewhere || body.iter().any(|statement| statement.mentions(counter)) {
            let position = self.temporary("position", Shape::Integer);
            statements.push(zero(position, at));
            body.splice(..0, [Stmt::assign(counter, copy_of(position, at)), increment(position, at)]);
        }
        statements.push(each(element, list, body).at(at));
        if reads > 0 {
            window.statements.splice(index..=index, statements);
        }
    }
}

fn each(element: Var, list: Var, body: Block<'_>) -> StmtKind<'_> {
    StmtKind::Each(Place::whole(element, Access::Write), Place::whole(list, Access::Read), body)
}

/// The list up to whose length `statement` counts.
fn counted(statement: &Stmt) -> Option<Var> {
    if let StmtKind::Generate(_, series, _) = &statement.kind { series.count()?.measured() } else { None }
}

/// Whether `value` is the length of `list`, after the statements `earlier`.
fn is_length(value: &Expr, list: Var, earlier: &[Stmt]) -> bool {
    let Some(length) = value.variable_read() else { return value.measured() == Some(list) };
    let last = earlier.iter().rfind(|statement| changes(statement.alone(), length) || changes(statement.alone(), list));
    matches!(last, Some(Stmt { kind: StmtKind::Assign(target, value), .. })
        if target.variable() == Some(length) && value.measured() == Some(list))
}

/// The list whose emptiness `condition` tests, and what it gives for a list that has elements.
fn emptiness_test(condition: &Expr) -> Option<(Var, bool)> {
    use BinaryOp::*;
    let ExprKind::Binary(operator, operands) = &condition.kind else { return None };
    match (operator, &operands[1].kind) {
        (Greater | NotEqual, ExprKind::Integer(0)) => operands[0].measured().zip(Some(true)),
        (Equal, ExprKind::Integer(0)) => operands[0].measured().zip(Some(false)),
        _ => None,
    }
}
