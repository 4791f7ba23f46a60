//! Makes the body of a loop over a list fit to run elsewhere, once for each element.

use rustc_hash::FxHashMap;

use super::conditions::changes;
use super::frame::{Frame, copy_of};
use super::inline::keep_result;
use super::jumps::{has_jump, remove_jumps, set, unless, when};
use super::variables::rename;
use crate::ir::*;

/// What to do with one element.
pub(super) struct Body<'p> {
    pub statements: Block<'p>,
    /// The variable in which it finds the element.
    pub element: Var,
    /// The variables that it keeps nothing in from one element to the next.
    pub locals: Vec<Var>,
}

pub(super) struct Consumer<'p> {
    /// What must run before the first element is made.
    pub before: Block<'p>,
    /// It has no jump that leaves it.
    pub body: Body<'p>,
    /// What stands where the loop stood.
    pub after: Block<'p>,
}

impl<'p> Frame<'_, 'p> {
    /// `locals` are the variables that only the loop uses.
    pub fn consumer(&mut self, mut each: Stmt<'p>, locals: Vec<Var>) -> Consumer<'p> {
        let (mut before, mut after, at) = (Block::new(), Block::new(), each.at);
        if has_jump(each.alone(), |_| true) {
            each = self.postpone_return(each, &mut before, &mut after);
        }
        let StmtKind::Each(target, list, mut statements) = each.kind else { unreachable!("it loops over a list") };
        let shape = self.shapes.element(self.shape(list.root));
        let element = self.add(Variable { shape, ..self.variables[target.root] });
        let is_own = target.variable().is_some_and(|own| locals.contains(&own) && !changes(&statements, own));
        if is_own && self.shape(target.root) == shape {
            rename(&mut statements, &FxHashMap::from_iter([(target.root, element)]));
        } else {
            statements.insert(0, StmtKind::Assign(target, copy_of(element, at)).at(at));
        }
        let mut consumer = Consumer { before, body: Body { statements, element, locals }, after };
        self.flag_exits(&mut consumer, at);
        consumer
    }

    /// Makes each `return` in a loop a `break`, and adds the statements that return after it.
    fn postpone_return(&mut self, each: Stmt<'p>, before: &mut Block<'p>, after: &mut Block<'p>) -> Stmt<'p> {
        let (at, mut block) = (each.at, vec![each]);
        let [has_result, has_returned] =
            ["has_result", "has_returned"].map(|name| self.temporary(name, Shape::Boolean));
        let result = self.result.map(|shape| self.temporary("result", shape));
        remove_jumps(&mut block, has_returned, &|jump| {
            [keep_result(jump, result), vec![set(has_result, true, at)]].concat()
        });
        let each = block.pop().expect("nothing is put after the last statement");
        before.extend(block.into_iter().chain([set(has_result, false, at)]).chain(result.map(|it| self.blank(it, at))));
        after.push(when(has_result, vec![StmtKind::Return(result.map(|it| copy_of(it, at))).at(at)], at));
        each
    }

    /// Makes `continue` skip the rest of the body, and `break` also all later elements, which must still be made.
    fn flag_exits(&mut self, Consumer { before, body, .. }: &mut Consumer<'p>, at: At) {
        let stops = has_jump(&body.statements, |jump| matches!(jump, StmtKind::Break));
        let [is_done, is_skipped] = ["is_done", "is_skipped"].map(|name| self.temporary(name, Shape::Boolean));
        remove_jumps(&mut body.statements, is_skipped, &|jump| {
            Block::from_iter(matches!(jump.kind, StmtKind::Break).then(|| set(is_done, true, jump.at)))
        });
        body.locals.push(is_skipped);
        if stops {
            before.push(set(is_done, false, at));
            body.statements = vec![unless(is_done, std::mem::take(&mut body.statements), at)];
        }
    }

    /// Keeps the body's first fault until where the loop stood.
    pub fn defer_faults(&mut self, Consumer { before, body, after }: &mut Consumer<'p>, at: At) {
        let (fault, statements) = (self.temporary("fault", Shape::Deferred), std::mem::take(&mut body.statements));
        before.push(self.blank(fault, at));
        body.statements.push(StmtKind::Defer(Place::whole(fault, Access::Update), statements).at(at));
        after.insert(0, StmtKind::Raise(Place::whole(fault, Access::Read)).at(at));
    }

    /// A copy of `body` for `element`, with locals of its own.
    pub fn instance(&mut self, body: &Body<'p>, element: Var, at: At) -> Block<'p> {
        let mut statements = body.statements.clone();
        let mut names = FxHashMap::from_iter(body.locals.iter().map(|&local| (local, self.add(self.variables[local]))));
        if self.shape(element) == self.shape(body.element) {
            if self.variables[element].is_temporary {
                self.variables[element].name = self.variables[body.element].name;
            }
            names.insert(body.element, element);
        } else if statements.iter().any(|statement| statement.mentions(body.element)) {
            names.insert(body.element, self.add(self.variables[body.element]));
            statements.insert(0, Stmt::assign(body.element, copy_of(element, at)));
        }
        rename(&mut statements, &names);
        statements
    }
}
