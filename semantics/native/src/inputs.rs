//! Which inputs to expect to be integers.
//!
//! An input can be anything, so it is tagged, and so is whatever holds it. A second version of the program is therefore
//! compiled for the usual case, and each run checks whether that is its case. A wrong guess costs only time.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::ir::*;
use crate::ranges::Interval;
use crate::shapes::specialise;

/// What `m::Value::is_small` accepts.
pub(crate) const SMALL: Interval = Interval::LENGTHS;

/// Somewhere that an input may get to whole.
#[derive(PartialEq, Eq, Hash)]
enum Holder<'p> {
    Variable(FunctionId, Var),
    Field(&'p str),
    Result(FunctionId),
    IntegerOperand,
}

#[derive(Default)]
struct Flows<'p> {
    holders: IndexSet<Holder<'p>, FxBuildHasher>,
    edges: Vec<Vec<usize>>,
}

/// Specialises `unit` for the usual case, if it has one, and then for any inputs.
pub(crate) fn versions(mut unit: Unit<'_>) -> Vec<Unit<'_>> {
    let general =
        specialise(Unit { functions: unit.functions.clone(), arities: unit.arities.clone(), ..Unit::default() });
    let inputs = unit.functions[0].variables.iter_mut().zip(used_as_integers(&general));
    inputs.filter(|(_, is_integer)| *is_integer).for_each(|(input, _)| input.shape = Shape::Integer);
    // Inference may tag an input after all.
    let expects_integers = |unit: &Unit| {
        let top_level = &unit.functions[0];
        top_level.variables[..top_level.parameters].iter().any(|input| input.shape == Shape::Integer)
    };
    let usual = Some(unit).filter(expects_integers).map(specialise).filter(expects_integers);
    usual.into_iter().chain([general]).collect()
}

/// For each input of `unit`, whether the program may compute with it as an integer.
fn used_as_integers(unit: &Unit) -> Vec<bool> {
    let mut flows = Flows::default();
    let operand = flows.number(Holder::IntegerOperand);
    let inputs =
        Vec::from_iter((0..unit.functions[0].parameters).map(|input| flows.number(Holder::Variable(0, input))));
    for (id, function) in unit.functions.iter().enumerate() {
        let typing = Typing { shapes: &unit.shapes, variables: &function.variables };
        walk(&function.body, &mut |statement| flows.statement(id, statement, typing));
    }
    let reaches = CallGraph::new(flows.edges).reaches(|holder| holder == operand);
    inputs.into_iter().map(|input| reaches[input]).collect()
}

fn holder<'p>(id: FunctionId, place: &Place<'p>) -> Option<Holder<'p>> {
    match place.steps.last() {
        None => Some(Holder::Variable(id, place.root)),
        Some(&(Step::Field(name), _)) => Some(Holder::Field(name)),
        Some(_) => None,
    }
}

impl<'p> Flows<'p> {
    fn number(&mut self, holder: Holder<'p>) -> usize {
        let number = self.holders.insert_full(holder).0;
        self.edges.resize(self.holders.len(), Vec::new());
        number
    }

    fn link(&mut self, from: Option<Holder<'p>>, to: Option<Holder<'p>>) {
        if let (Some(from), Some(to)) = (from, to) {
            let (from, to) = (self.number(from), self.number(to));
            self.edges[from].push(to);
        }
    }

    fn statement(&mut self, id: FunctionId, statement: &Stmt<'p>, typing: Typing<'_, 'p>) {
        if let StmtKind::Call(Some(target), Callee::Function(callee), _) = &statement.kind {
            self.link(Some(Holder::Result(*callee)), holder(id, target));
        }
        let mut flow = |value: &Expr<'p>, to| self.link(value.place().and_then(|place| holder(id, place)), to);
        match &statement.kind {
            StmtKind::Assign(target, value) => flow(value, holder(id, target)),
            StmtKind::Call(_, Callee::Function(callee), arguments) => {
                (0..)
                    .zip(arguments)
                    .for_each(|(parameter, value)| flow(value, Some(Holder::Variable(*callee, parameter))));
            }
            StmtKind::Return(Some(value)) => flow(value, Some(Holder::Result(id))),
            StmtKind::Count(_, end, _) => flow(end, Some(Holder::IntegerOperand)),
            _ => {}
        }
        statement.exprs(&mut |expr| {
            use BinaryOp::{Add, And, Equal, NotEqual, Or};
            let takes_integers = match &expr.kind {
                ExprKind::Record(_, _, fields) => {
                    return fields.iter().for_each(|(name, value)| flow(value, Some(Holder::Field(name))));
                }
                ExprKind::Binary(Add | Equal | NotEqual | And | Or, operands) => {
                    operands.iter().any(|operand| typing.expr(operand) == Shape::Integer)
                }
                ExprKind::Binary(..)
                | ExprKind::Place(_)
                | ExprKind::Range(..)
                | ExprKind::Unary(UnaryOp::Negate, _) => true,
                _ => false,
            };
            if takes_integers {
                expr.operands(&mut |operand| flow(operand, Some(Holder::IntegerOperand)));
            }
        });
    }
}
