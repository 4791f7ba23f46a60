//! `append`, `concat` and `put`, as changes to a temporary. Where that is then written back, coalescing removes it.

use sysm_base::Span;
use sysm_calculus::resolved as tree;

use super::builder::Builder;
use super::parts::Selector;
use crate::ir::*;

struct Change<'a, 'p> {
    builtin: Builtin,
    /// Those after the list.
    operands: &'a [tree::Expr<'p>],
    span: Span,
}

impl<'p> Builder<'_, 'p> {
    /// Gives the temporary that holds the result of `expr`, which is one or more changes to a list.
    pub fn update(&mut self, mut expr: &tree::Expr<'p>) -> Var {
        let (mut changes, span) = (Vec::new(), expr.span);
        while let tree::ExprKind::Builtin(operands, builtin @ (Builtin::Append | Builtin::Concat | Builtin::Put)) =
            &expr.kind
        {
            changes.push(Change { builtin: *builtin, operands: &operands[1..], span: expr.span });
            expr = &operands[0];
        }
        changes.reverse();
        let source = self.operand(expr);
        let later = self.later(changes.iter().flat_map(|change| change.operands));
        let origin = source.place().filter(|_| !self.canonical && !later.disturbs(&source)).cloned();
        let list = self.store(source, "list");
        let first = self.block.len();
        // Within one line, and without calls, the order of faults doesn't show.
        let must_wait = !later.calls
            && self.is_one_line(span, span)
            && origin.as_ref().is_some_and(|origin| self.is_read_by(origin.root, &changes[1..]));
        let rest = if changes.len() > 1 && (must_wait || only_puts(&changes)) {
            self.change_at_once(list, origin.as_ref().map(|origin| origin.root), &changes);
            &[]
        } else {
            self.change(list, &changes[0]);
            &changes[1..]
        };
        // Until it is changed the temporary equals its source, which so needn't be kept for the operands' sake.
        walk_mut(&mut self.block[first..], &mut |statement| {
            statement.places_mut(&mut |place| {
                if let Some(origin) = origin.as_ref().filter(|origin| origin.contains(place)) {
                    place.rebase(origin.steps.len(), &Place::whole(list, Access::Read));
                }
            });
        });
        rest.iter().for_each(|change| self.change(list, change));
        list
    }

    fn change(&mut self, list: Var, change: &Change<'_, 'p>) {
        if let [index, value] = change.operands {
            return self.assign_part(
                Place::whole(list, Access::Write),
                &[Selector::Index(index)],
                None,
                value,
                change.span,
            );
        }
        let value = self.operand(&change.operands[0]);
        self.block.push(addition(list, change, value));
    }

    fn is_read_by(&self, variable: Var, changes: &[Change<'_, 'p>]) -> bool {
        let mut is_read = false;
        for operand in changes.iter().flat_map(|change| change.operands) {
            operand.walk(&mut |part| is_read |= self.variable_of(part) == Some(variable));
        }
        is_read
    }

    /// Evaluates every operand before the first change, as a swap needs. The list comes from the variable `origin`.
    fn change_at_once(&mut self, list: Var, origin: Option<Var>, changes: &[Change<'_, 'p>]) {
        let (mut writes, later) = (Block::new(), self.later(changes.iter().flat_map(|change| change.operands)));
        let keeps_length = only_puts(changes);
        for change in changes {
            if let [value] = change.operands {
                let value = self.operand(value);
                writes.push(addition(list, change, self.settle(value, "element")));
                continue;
            }
            // An index keeps its spelling if it will give the same again, to show where each element goes.
            let mut index = self.operand(&change.operands[0]);
            let mut is_stable = keeps_length && !later.disturbs(&index);
            index.places(&mut |place| {
                is_stable &= place.steps.is_empty() && !(self.has_dicts && origin == Some(place.root))
            });
            if is_stable {
                self.push(StmtKind::Check(index.clone()), change.span);
            } else {
                index = self.settle(index, "index");
            }
            let value = self.operand(&change.operands[1]);
            let value = self.settle(value, "element");
            let target = element(list, index.clone(), change.span);
            if keeps_length {
                self.check_put(vec![Expr::variable(list, Access::Probe, At(change.span)), index], change.span);
            }
            writes.push(StmtKind::Assign(target.clone(), kept(value)).at(At(change.span)));
            writes.extend(self.nested(|this| this.expect_changeable(&target, change.span)).0);
        }
        self.block.extend(writes);
    }
}

fn only_puts(changes: &[Change]) -> bool {
    changes.iter().all(|change| change.builtin == Builtin::Put)
}

fn addition<'p>(list: Var, change: &Change, value: Expr<'p>) -> Stmt<'p> {
    let statement = if change.builtin == Builtin::Append { StmtKind::Append } else { StmtKind::Extend };
    statement(Place::whole(list, Access::Update), kept(value)).at(At(change.span))
}

fn element(list: Var, index: Expr<'_>, span: Span) -> Place<'_> {
    Place { root: list, steps: vec![(Step::Element(index), At(span))], access: Access::Write }
}
