//! Turns a dict of groups into a list of its entries and a dict of their positions, so that the groups can be folded.

use crate::fusion::conditions::Footprint;
use crate::fusion::frame::{Attempt, Frame, append, copy_of, obstacle};
use crate::fusion::uses::RETURNED;
use crate::fusion::variables::each_place_mut;
use crate::fusion::window::Window;
use crate::ir::*;

/// The variables that stand for a dict.
#[derive(Clone, Copy)]
struct Halves {
    dict: Var,
    positions: Var,
    entries: Var,
    entry: Shape,
}

impl<'p> Frame<'_, 'p> {
    /// The window has one variable for the dict, and gets the list of entries in its place. Rows are added at `at`.
    pub fn split_dict(&mut self, window: &mut Window<'p>, at: At) -> Attempt {
        let (dict, birth) = (window.list, window.statements[window.birth].at);
        let Shape::Dict(entry) = self.shape(dict) else { unreachable!("the caller has looked") };
        let mut list = None;
        walk(&window.statements, &mut |statement| statement.exprs(&mut |expr| list = list.or(entries_of(expr, dict))));
        let Some(list) = list.filter(|&list| self.shapes.element(list) == Shape::Record(entry)) else {
            let returns = |last: &Stmt| matches!(last.kind, StmtKind::Return(_)) && last.mentions(dict);
            let is_returned = window.statements.last().is_some_and(returns);
            return obstacle(if is_returned { RETURNED } else { "no loop goes straight over its `entries`" }, at);
        };
        let fields = [(KEY, self.shapes.key(Shape::Dict(entry))), (VALUE, Shape::Integer)];
        let fields = fields.map(|(name, shape)| Field { name, shape, is_optional: false }).into();
        self.shapes.add_record(Record { fields, routines: vec![0], ..Record::default() });
        let index = Shape::Dict(self.shapes.records.len() - 1);
        let positions = self.temporary("positions", index);
        let entries = self.temporary("groups", list);
        let halves = Halves { dict, positions, entries, entry: Shape::Record(entry) };

        let births = [
            (positions, ExprKind::Builtin(index, Builtin::Dict, Vec::new())),
            (entries, ExprKind::List(list, Vec::new())),
        ];
        window
            .statements
            .splice(window.birth..=window.birth, births.map(|(it, value)| Stmt::assign(it, value.at(birth))));
        (window.list, window.birth) = (entries, window.birth + 1);
        walk_mut(&mut window.statements, &mut |statement| halves.add_entry(statement));
        walk_mut(&mut window.statements, &mut |statement| statement.exprs_mut(&mut |expr| halves.ask(expr, list)));
        each_place_mut(&mut window.statements, &mut |place| halves.reach(place));
        match window.statements.iter().find(|statement| statement.mentions(dict)) {
            Some(statement) => obstacle("its dict is used as a whole, or a group is replaced", statement.at),
            None => Ok(()),
        }
    }
}

/// The shape of `expr`, if it is the entries of `dict`.
fn entries_of(expr: &Expr, dict: Var) -> Option<Shape> {
    let ExprKind::Builtin(list, Builtin::Entries, operands) = &expr.kind else { return None };
    (operands[0].variable_read() == Some(dict)).then_some(*list)
}

impl Halves {
    /// Rewrites the first assignment to the dict in a branch for a key that it doesn't have, if that adds the key.
    fn add_entry(self, statement: &mut Stmt) {
        let StmtKind::If(condition, then, otherwise) = &mut statement.kind else { return };
        let (test, arm) = match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, test) => (&**test, then),
            _ => (&*condition, otherwise),
        };
        let ExprKind::Builtin(_, Builtin::Has, operands) = &test.kind else { return };
        let Some(first) = arm.iter().position(|statement| statement.mentions(self.dict)) else { return };
        let (key, at, written) = (&operands[1], arm[first].at, Footprint::of(&arm[..first]).written);
        let StmtKind::Assign(target, value) = &arm[first].kind else { return };
        let element = |root| Place { root, steps: vec![(Step::Element(key.clone()), at)], access: Access::Write };
        let is_new = operands[0].variable_read() == Some(self.dict) && target.is(&element(self.dict));
        if !is_new || value.mentions(self.dict) || written.iter().chain([&self.dict]).any(|&it| key.mentions(it)) {
            return;
        }
        let count = Expr::unary(UnaryOp::Len, Expr::variable(self.positions, Access::Read, at), at);
        let entry =
            ExprKind::Record(self.entry, Code::default(), vec![(KEY, kept(key.clone())), (VALUE, value.clone())]);
        let halves = [StmtKind::Assign(element(self.positions), count).at(at), append(self.entries, entry.at(at), at)];
        arm.splice(first..=first, halves);
    }

    fn ask(self, expr: &mut Expr, list: Shape) {
        if entries_of(expr, self.dict) == Some(list) {
            *expr = copy_of(self.entries, expr.at);
        }
        let asked = match &mut expr.kind {
            ExprKind::Builtin(_, Builtin::Has, operands) => &mut operands[0],
            ExprKind::Unary(UnaryOp::Len, operand) => &mut **operand,
            _ => return,
        };
        if asked.variable_read() == Some(self.dict) {
            *asked = Expr::variable(self.positions, Access::Read, asked.at);
        }
    }

    /// Leads a place within the value for a key, which the dict must have, to that entry.
    fn reach(self, place: &mut Place) {
        let may_add = place.access == Access::Write && place.steps.len() == 1;
        if let Some(step @ &(Step::Element(_), at)) =
            place.steps.first().filter(|_| place.root == self.dict && !may_add)
        {
            let position = Place { root: self.positions, steps: vec![step.clone()], access: Access::Read };
            let steps = vec![(Step::Element(ExprKind::Place(position).at(at)), at), (Step::Field(VALUE), at)];
            place.rebase(1, &Place { root: self.entries, steps, access: place.access });
        }
    }
}
