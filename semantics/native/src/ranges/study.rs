//! Finds the bounds. A function is studied again whenever a slot that it read has grown. Within it, assignments and
//! conditions tell more of a variable than its slot does.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::interval::Interval;
use super::slots::{Slot, Slots};
use crate::ir::*;

/// If bounds haven't settled after so many visits to each statement, none is used.
const MOST_VISITS: usize = 200;
/// How many functions may be studied within each other.
const DEEPEST: usize = 64;

/// The operands of each operator on integers, by its address.
pub(super) type Operands<'p> = FxHashMap<*const Expr<'p>, [Interval; 2]>;

pub(super) fn solve<'p>(unit: &Unit<'p>, inputs: Interval) -> Option<(Slots<'p>, Operands<'p>)> {
    let mut size = 0;
    unit.functions.iter().for_each(|function| walk(&function.body, &mut |_| size += 1));
    let stale = (0..unit.functions.len()).rev().collect();
    let (slots, operands) = Default::default();
    let mut solver = Solver { unit, slots, operands, stale, open: Vec::new(), budget: size * MOST_VISITS };
    (0..unit.functions[0].parameters).for_each(|input| solver.add(Slot::Variable(0, input), inputs));
    while let Some(&function) = solver.stale.last().filter(|_| solver.budget > 0) {
        solver.study(function);
    }
    (solver.budget > 0).then_some((solver.slots, solver.operands))
}

struct Solver<'a, 'p> {
    unit: &'a Unit<'p>,
    slots: Slots<'p>,
    operands: Operands<'p>,
    stale: IndexSet<FunctionId, FxBuildHasher>,
    open: Vec<FunctionId>,
    budget: usize,
}

impl<'p> Solver<'_, 'p> {
    fn add(&mut self, slot: Slot<'p>, values: Interval) {
        self.stale.extend(self.slots.add(slot, values));
    }

    fn study(&mut self, id: FunctionId) {
        if self.budget > 0 && self.open.len() < DEEPEST && !self.open.contains(&id) && self.stale.swap_remove(&id) {
            let function = &self.unit.functions[id];
            let typing = Typing { shapes: &self.unit.shapes, variables: &function.variables };
            self.open.push(id);
            Study { id, typing, known: vec![None; function.variables.len()], replaced: Vec::new(), solver: self }
                .block(&function.body);
            self.open.pop();
        }
    }
}

/// What is known of some variables at the end of a branch.
type Knowledge = FxHashMap<Var, Option<Interval>>;

struct Study<'s, 'a, 'p> {
    solver: &'s mut Solver<'a, 'p>,
    id: FunctionId,
    typing: Typing<'a, 'p>,
    /// What each variable holds here, if that is known better than from its slot.
    known: Vec<Option<Interval>>,
    /// The earlier entries of `known`, oldest first.
    replaced: Vec<(Var, Option<Interval>)>,
}

impl<'p> Study<'_, '_, 'p> {
    fn block(&mut self, block: &[Stmt<'p>]) {
        self.solver.budget = self.solver.budget.saturating_sub(block.len());
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt<'p>) {
        let (operands, places) = statement.parts();
        let values = Vec::from_iter(operands.iter().map(|operand| self.expr(operand)));
        places.into_iter().flatten().for_each(|place| place.operands(&mut |index| _ = self.expr(index)));
        match &statement.kind {
            StmtKind::Assign(target, _) => self.write(target, values[0]),
            &StmtKind::Call(ref target, Callee::Function(callee), _) => {
                (0..)
                    .zip(values)
                    .for_each(|(parameter, values)| self.solver.add(Slot::Variable(callee, parameter), values));
                self.solver.study(callee);
                for (parameter, place) in (0..).zip(operands).filter_map(|(at, operand)| Some((at, operand.place()?))) {
                    if place.access == Access::Update {
                        let values = self.read(Some(Slot::Variable(callee, parameter)));
                        self.write(place, values);
                    }
                }
                let result = self.read(Some(Slot::Result(callee)));
                target.iter().for_each(|target| self.write(target, result));
            }
            &StmtKind::Call(_, Callee::Service(Service::Post, messages), _) => self.add(elements(messages), values[1]),
            StmtKind::Call(Some(target), Callee::Service(..), _) => self.write(target, Interval::ALL),
            StmtKind::Append(list, _) => self.add(elements(self.typing.place(list)), values[0]),
            StmtKind::Return(Some(_)) => self.solver.add(Slot::Result(self.id), values[0]),
            StmtKind::If(condition, then, otherwise) => self.branches(condition, [then, otherwise]),
            StmtKind::Generate(target, series, body) => {
                if let Source::Rows(Shape::Record(row), columns) = &series.source {
                    columns.iter().for_each(|&(name, _)| self.add(Some(Slot::Field(*row, name)), Interval::ALL));
                }
                let values = if statement.reads_file() { Interval::ALL } else { between(values[0], values[1]) };
                self.repeat(statement, body, Some((target, values)));
            }
            StmtKind::Each(target, list, body) => {
                let values = self.read(elements(self.typing.place(list)));
                self.repeat(statement, body, Some((target, values)));
            }
            StmtKind::Loop(body) | StmtKind::Defer(_, body) => self.repeat(statement, body, None),
            _ => {}
        }
    }

    fn branches(&mut self, condition: &Expr<'p>, blocks: [&Block<'p>; 2]) {
        let mut ends = Vec::new();
        for (block, outcome) in blocks.into_iter().zip([true, false]) {
            let mark = self.replaced.len();
            self.assume(condition, outcome);
            self.block(block);
            ends.extend(Some(self.undo(mark)).filter(|_| falls_through(block)));
        }
        let changed = Knowledge::from_iter(ends.iter().flatten().map(|(&variable, &known)| (variable, known)));
        for variable in changed.into_keys() {
            let mut all = ends.iter().map(|end| end.get(&variable).copied().unwrap_or(self.known[variable]));
            self.learn(variable, all.try_fold(Interval::EMPTY, |joined, known| Some(joined.join(known?))));
        }
    }

    /// Studies a body that may begin again, or be left, at any point.
    fn repeat(&mut self, statement: &Stmt<'p>, body: &Block<'p>, assigned: Option<(&Place<'p>, Interval)>) {
        walk(std::slice::from_ref(statement), &mut |inner| {
            inner.places(&mut |place| {
                if place.access.changes() && self.known[place.root].is_some() {
                    self.learn(place.root, None);
                }
            });
        });
        let mark = self.replaced.len();
        assigned.into_iter().for_each(|(target, values)| self.write(target, values));
        self.block(body);
        self.undo(mark);
    }

    fn assume(&mut self, condition: &Expr<'p>, outcome: bool) {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.assume(operand, !outcome),
            ExprKind::Binary(operator @ (BinaryOp::And | BinaryOp::Or), operands)
                if outcome == (*operator == BinaryOp::And) =>
            {
                operands.iter().for_each(|operand| self.assume(operand, outcome));
            }
            &ExprKind::Binary(operator, ref operands) => {
                let Some(&[left, right]) = self.solver.operands.get(&std::ptr::from_ref(condition)) else { return };
                let sides =
                    [left.such_that(operator, right, outcome), right.such_that(mirror(operator), left, outcome)];
                operands.iter().zip(sides).for_each(|(operand, values)| self.constrain(operand, values));
            }
            _ => {}
        }
    }

    /// Learns from the fact that `expr` gave one of `values`.
    fn constrain(&mut self, expr: &Expr<'p>, values: Interval) {
        let inverse = match &expr.kind {
            ExprKind::Binary(BinaryOp::Add, operands) => Some((BinaryOp::Subtract, &operands[0])),
            ExprKind::Binary(BinaryOp::Subtract, operands) => Some((BinaryOp::Add, &operands[0])),
            _ => None,
        };
        if let Some(variable) = expr.variable_read() {
            self.learn(variable, Some(values.meet(self.known[variable].unwrap_or(Interval::ALL))));
        } else if let (Some((inverse, left)), Some(&[all, right])) =
            (inverse, self.solver.operands.get(&std::ptr::from_ref(expr)))
        {
            self.constrain(left, values.apply(inverse, right).meet(all));
        }
    }

    /// The integers that `expr` can give. It also fills the slots of the lists and records that it makes.
    fn expr(&mut self, expr: &Expr<'p>) -> Interval {
        match &expr.kind {
            &ExprKind::Integer(integer) => return Interval::new(integer, integer),
            &ExprKind::Binary(operator, ref operands) => return self.binary(expr, operator, operands),
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                return Interval::new(0, 0).apply(BinaryOp::Subtract, self.expr(operand)).meet(Interval::ALL);
            }
            ExprKind::Range(shape, bounds) => {
                let values = between(self.expr(&bounds[0]), self.expr(&bounds[1]));
                self.add(elements(*shape), values);
            }
            // A key that is only looked for is compared as if it were stored.
            &ExprKind::Builtin(Shape::Dict(entry), ..) => self.add(Some(Slot::Field(entry, KEY)), Interval::ALL),
            ExprKind::List(shape, items) => items.iter().for_each(|item| self.fill(elements(*shape), item)),
            &ExprKind::Record(Shape::Record(record), _, ref fields) => {
                fields.iter().for_each(|(name, value)| self.fill(Some(Slot::Field(record, name)), value));
            }
            _ => expr.operands(&mut |operand| _ = self.expr(operand)),
        }
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Len, _) => Interval::LENGTHS,
            ExprKind::Builtin(_, Builtin::Find, _) => Interval::new(-1, i32::MAX.into()),
            ExprKind::Builtin(_, Builtin::Ord, _) => Interval::new(0, u32::from(char::MAX).into()),
            ExprKind::Blank(_) => Interval::new(0, 0),
            ExprKind::Place(place) if self.typing.place(place) == Shape::Integer => place
                .variable()
                .and_then(|variable| self.known[variable])
                .unwrap_or_else(|| self.read(self.slot(place))),
            _ => Interval::ALL,
        }
    }

    fn binary(&mut self, expr: &Expr<'p>, operator: BinaryOp, operands: &[Expr<'p>; 2]) -> Interval {
        let (left, mark) = (self.expr(&operands[0]), self.replaced.len());
        if let BinaryOp::And | BinaryOp::Or = operator {
            self.assume(&operands[0], operator == BinaryOp::And);
        }
        let right = self.expr(&operands[1]);
        self.undo(mark);
        if operands.iter().all(|operand| self.typing.expr(operand) == Shape::Integer) {
            self.solver.operands.insert(expr, [left, right]);
        }
        left.apply(operator, right).meet(Interval::ALL)
    }

    fn slot(&self, place: &Place<'p>) -> Option<Slot<'p>> {
        let root = (self.typing.variables[place.root].shape, Some(Slot::Variable(self.id, place.root)));
        let within = |(owner, _), (step, _): &(Step<'p>, At)| match (owner, step) {
            (Shape::Record(record), &Step::Field(name)) => {
                (self.typing.step(owner, step), Some(Slot::Field(record, name)))
            }
            (Shape::Dict(entry), _) => (self.typing.step(owner, step), Some(Slot::Field(entry, VALUE))),
            _ => (self.typing.step(owner, step), elements(owner)),
        };
        place.steps.iter().fold(root, within).1
    }

    fn read(&mut self, slot: Option<Slot<'p>>) -> Interval {
        slot.map_or(Interval::ALL, |slot| self.solver.slots.read(slot, self.id))
    }

    fn add(&mut self, slot: Option<Slot<'p>>, values: Interval) {
        slot.into_iter().for_each(|slot| self.solver.add(slot, values));
    }

    fn fill(&mut self, slot: Option<Slot<'p>>, value: &Expr<'p>) {
        let values = self.expr(value);
        self.add(slot, values);
    }

    fn write(&mut self, target: &Place<'p>, values: Interval) {
        if self.typing.place(target) == Shape::Integer {
            self.add(self.slot(target), values);
            target.variable().into_iter().for_each(|variable| self.learn(variable, Some(values)));
        }
    }

    fn learn(&mut self, variable: Var, known: Option<Interval>) {
        self.replaced.push((variable, std::mem::replace(&mut self.known[variable], known)));
    }

    /// Forgets what has been learnt since `mark`, and gives it.
    fn undo(&mut self, mark: usize) -> Knowledge {
        let learnt = self.replaced[mark..].iter().map(|&(variable, _)| (variable, self.known[variable])).collect();
        self.replaced.drain(mark..).rev().for_each(|(variable, known)| self.known[variable] = known);
        learnt
    }
}

fn elements<'p>(list: Shape) -> Option<Slot<'p>> {
    if let Shape::List(list) = list { Some(Slot::Elements(list)) } else { None }
}

/// What counting from one of `starts` up to one of `ends` gives.
fn between(starts: Interval, ends: Interval) -> Interval {
    Interval::ALL.such_that(BinaryOp::GreaterEqual, starts, true).such_that(BinaryOp::Less, ends, true)
}

/// The comparison that gives the same with its operands exchanged.
fn mirror(operator: BinaryOp) -> BinaryOp {
    match operator {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessEqual => BinaryOp::GreaterEqual,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterEqual => BinaryOp::LessEqual,
        _ => operator,
    }
}
