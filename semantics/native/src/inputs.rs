//! Which inputs to expect to be integers, reals or strings.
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
    /// An operand that is likely to have this shape.
    Operand(Shape),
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
    let inputs = unit.functions[0].variables.iter_mut().zip(likely_shapes(&general));
    inputs.for_each(|(input, shape)| input.shape = shape);
    // Inference may tag an input after all.
    let expects_any = |unit: &Unit| {
        let top_level = &unit.functions[0];
        top_level.variables[..top_level.parameters].iter().any(|input| input.shape != Shape::Tagged)
    };
    let usual = Some(unit).filter(expects_any).map(specialise).filter(expects_any);
    usual.into_iter().chain([general]).collect()
}

/// For each input of `unit`, the shape that the program's use of it suggests.
fn likely_shapes(unit: &Unit) -> Vec<Shape> {
    let mut flows = Flows::default();
    let operands =
        [Shape::Real, Shape::Integer, Shape::Text].map(|shape| (shape, flows.number(Holder::Operand(shape))));
    let inputs =
        Vec::from_iter((0..unit.functions[0].parameters).map(|input| flows.number(Holder::Variable(0, input))));
    for (id, function) in unit.functions.iter().enumerate() {
        let typing = Typing { shapes: &unit.shapes, variables: &function.variables };
        walk(&function.body, &mut |statement| flows.statement(id, statement, typing));
    }
    let graph = CallGraph::new(flows.edges);
    let uses = operands.map(|(shape, operand)| (shape, graph.reaches(|holder| holder == operand)));
    let likely =
        |input: usize| uses.iter().find(|(_, reaches)| reaches[input]).map_or(Shape::Tagged, |&(shape, _)| shape);
    inputs.into_iter().map(likely).collect()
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
            StmtKind::Generate(_, Series { source: Source::Range, operands }, _) => {
                operands.iter().for_each(|bound| flow(bound, Some(Holder::Operand(Shape::Integer))));
            }
            _ => {}
        }
        statement.exprs(&mut |expr| {
            if let ExprKind::Record(_, _, fields) = &expr.kind {
                fields.iter().for_each(|(name, value)| flow(value, Some(Holder::Field(name))));
            }
            let mut position = 0;
            expr.operands(&mut |operand| {
                flow(operand, expected(expr, position, typing).map(Holder::Operand));
                position += 1;
            });
        });
    }
}

/// The shape that an operand of `expr` is likely to have.
fn expected<'p>(expr: &Expr<'p>, position: usize, typing: Typing<'_, 'p>) -> Option<Shape> {
    use BinaryOp::{Add, And, Equal, NotEqual, Or};
    match &expr.kind {
        ExprKind::Binary(operator, operands) => match (operator, typing.expr(&operands[1 - position])) {
            (_, other @ (Shape::Integer | Shape::Real)) => Some(other),
            // A sum with a string is untagged anyway.
            (Add | And | Or, _) => None,
            (_, other) if other.is_text() => Some(Shape::Text),
            (Equal | NotEqual, _) => None,
            _ => Some(Shape::Integer),
        },
        &ExprKind::Builtin(_, builtin, _) => builtins::operand(builtin, position),
        ExprKind::Place(place) => {
            let (mut owner, mut owners) = (typing.variables[place.root].shape, Vec::new());
            for (step, _) in &place.steps {
                owners.extend(matches!(step, Step::Element(_)).then_some(owner));
                owner = typing.step(owner, step);
            }
            (!matches!(owners[position], Shape::Dict(_))).then_some(Shape::Integer)
        }
        ExprKind::Range(..) | ExprKind::Unary(UnaryOp::Negate, _) => Some(Shape::Integer),
        _ => None,
    }
}
