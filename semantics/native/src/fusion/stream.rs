//! Runs the body of each loop over a list where the list's elements are made.

use super::conditions::{Footprint, late_change, must_defer};
use super::effects::Effects;
use super::frame::{Attempt, Frame, append, copy_of, increment, obstacle, rewrite, zero};
use super::uses::{UNREAD, check_uses};
use super::variables::size;
use super::window::{LARGEST_WINDOW, TOO_LARGE, Window};
use crate::ir::*;

pub(super) fn remove_list(block: &mut Block, list: Var) {
    let fills = |statement: &Stmt| statement.born() == Some(list) || statement.appended(list).is_some();
    walk_blocks(block, &mut |block| block.retain(|statement| !fills(statement)));
}

impl<'p> Frame<'_, 'p> {
    /// Makes the list start empty, and grow only by appending variables.
    pub fn fill_singly(&mut self, window: &mut Window<'p>) {
        let (list, shape, birth) = (window.list, self.shape(window.list), window.birth);
        let at = window.statements[birth].at;
        if let StmtKind::Assign(_, value) = &mut window.statements[birth].kind {
            let first = std::mem::replace(value, ExprKind::List(shape, Vec::new()).at(value.at));
            window.statements.insert(birth + 1, StmtKind::Extend(Place::whole(list, Access::Update), first).at(at));
        }
        rewrite(&mut window.statements, &mut |statement, block| {
            let at = statement.at;
            let values = match statement.kind {
                StmtKind::Append(target, value) if target.variable() == Some(list) => vec![value],
                StmtKind::Extend(target, more) if target.variable() == Some(list) => match more.kind {
                    ExprKind::List(_, values) => values,
                    _ => return block.extend(self.append_each(list, more, at)),
                },
                _ => return block.push(statement),
            };
            let mut store =
                |value: Expr<'p>| value.variable_read().unwrap_or_else(|| self.store("element", value, block));
            let elements = Vec::from_iter(values.into_iter().map(&mut store));
            block.extend(elements.into_iter().map(|element| append(list, copy_of(element, at), at)));
        });
    }

    fn append_each(&mut self, list: Var, more: Expr<'p>, at: At) -> Block<'p> {
        let is_range = matches!(more.kind, ExprKind::Range(..));
        let shape = if is_range { Shape::Integer } else { self.shapes.element(self.typing().expr(&more)) };
        let element = self.temporary("element", shape);
        self.each(element, more, vec![append(list, copy_of(element, at), at)], at)
    }

    /// Leaves nothing that reads the list, which has been filled singly. `around` is what may happen, outside the
    /// window, between an element's making and its use. Gives the loops that were moved.
    pub fn stream(&mut self, window: &mut Window<'p>, around: Effects) -> Attempt<Vec<At>> {
        let is_counted = self.count_elements(window);
        check_uses(window)?;
        if !is_counted && window.consumer().is_none() {
            return obstacle(UNREAD, window.statements[window.birth].at);
        }
        let mut consumers = Vec::new();
        while let Some(index) = window.consumer() {
            consumers.push(window.statements[index].at);
            self.feed(window, index, around)?;
        }
        Ok(consumers)
    }

    /// Replaces `len` of the list by a counter. Says whether there was any.
    fn count_elements(&mut self, window: &mut Window<'p>) -> bool {
        let (list, mut counter) = (window.list, None);
        walk_mut(&mut window.statements, &mut |statement| {
            statement.exprs_mut(&mut |expr| {
                if expr.measured() == Some(list) {
                    let counter = *counter.get_or_insert_with(|| self.temporary("length", Shape::Integer));
                    *expr = copy_of(counter, expr.at);
                }
            });
        });
        let Some(counter) = counter else { return false };
        window.statements.insert(window.birth + 1, zero(counter, window.statements[window.birth].at));
        rewrite(&mut window.statements, &mut |statement, block| {
            let step = statement.appended(list).map(|_| increment(counter, statement.at));
            block.extend(std::iter::once(statement).chain(step));
        });
        true
    }

    /// Moves the body of the loop at `index` to each place where the list grows.
    fn feed(&mut self, window: &mut Window<'p>, index: usize, around: Effects) -> Attempt {
        let (list, consumer) = (window.list, window.statements[index].alone());
        if let Some(at) = late_change(&window.statements, list, index) {
            return obstacle("it is changed after a loop has read it", at);
        }
        let (locals, effects, at) = (window.locals(consumer), self.effects(consumer), consumer[0].at);
        let mut footprint = Footprint::of(consumer);
        footprint.used.remove(&list);
        let (first, overtaken) = self.hoist(window, index, footprint, effects, around)?;
        let mut consumer = self.consumer(window.statements.remove(index), locals);
        if must_defer(overtaken, effects) {
            self.defer_faults(&mut consumer, at);
        }
        window.statements.splice(index..index, consumer.after);
        window.statements.splice(first..first, consumer.before);
        let mut copies = 0;
        walk(&window.statements, &mut |statement| copies += usize::from(statement.appended(list).is_some()));
        if copies * size(&consumer.body.statements) > LARGEST_WINDOW {
            return obstacle(TOO_LARGE, at);
        }
        rewrite(&mut window.statements, &mut |statement, block| {
            block.extend(statement.appended(list).into_iter().flat_map(|it| self.instance(&consumer.body, it, at)));
            block.push(statement);
        });
        Ok(())
    }
}
