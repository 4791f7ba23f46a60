//! The shapes of places and expressions, given those of variables.

use super::builtins;
use super::shape::{Shape, Shapes};
use super::tree::{
    Access, BinaryOp, Callee, Expr, ExprKind, Function, Place, Source, Step, StmtKind, UnaryOp, Variable,
};
use super::visit::walk_mut;

/// The owner of a field is a record, and that of an element a list, a dict or a string, unless it is `Tagged` or `Never`.
#[derive(Clone, Copy)]
pub(crate) struct Typing<'a, 'p> {
    pub shapes: &'a Shapes<'p>,
    pub variables: &'a [Variable<'p>],
}

impl<'p> Typing<'_, 'p> {
    pub fn step(self, owner: Shape, step: &Step<'p>) -> Shape {
        match step {
            Step::Field(name) => self.shapes.field(owner, name),
            Step::Element(_) => self.shapes.indexed(owner),
        }
    }

    pub fn place(self, place: &Place<'p>) -> Shape {
        place.steps.iter().fold(self.variables[place.root].shape, |owner, (step, _)| self.step(owner, step))
    }

    /// The records that `place` lies within and that others may share, outermost first.
    pub fn shared_owners(self, place: &Place<'p>) -> Vec<Place<'p>> {
        let (mut shape, mut owners) = (self.variables[place.root].shape, Vec::new());
        for (depth, (step, _)) in place.steps.iter().enumerate() {
            if matches!(shape, Shape::Record(record) if self.shapes.records[record].is_counted) {
                owners.push(Place { root: place.root, steps: place.steps[..depth].to_vec(), access: Access::Read });
            }
            shape = self.step(shape, step);
        }
        owners
    }

    pub fn is_heavy(self, place: &Place<'p>) -> bool {
        self.shapes.is_heavy(self.place(place))
    }

    pub fn expr(self, expr: &Expr<'p>) -> Shape {
        expr.shape(&mut |operand| operand.place().map_or_else(|| self.expr(operand), |place| self.place(place)))
    }
}

impl<'p> Expr<'p> {
    /// Its shape, given a way to find that of an operand. A place counts as its own operand.
    pub fn shape(&self, operand: &mut impl FnMut(&Expr<'p>) -> Shape) -> Shape {
        use BinaryOp::*;
        match &self.kind {
            ExprKind::Place(_) => operand(self),
            ExprKind::Text(_) => Shape::Tag,
            ExprKind::Real(_) => Shape::Real,
            ExprKind::Integer(_)
            | ExprKind::Unary(UnaryOp::Len | UnaryOp::Routine, _)
            | ExprKind::Binary(Remainder, _) => Shape::Integer,
            &ExprKind::Binary(operator @ (Add | Subtract | Multiply | Divide), ref operands) => {
                operand(&operands[0]).calculate(operator, operand(&operands[1]))
            }
            ExprKind::Unary(UnaryOp::Negate, negated) => match operand(negated) {
                shape @ (Shape::Never | Shape::Integer | Shape::Real) => shape,
                _ => Shape::Tagged,
            },
            &ExprKind::Builtin(made, builtin, ref operands) => {
                builtins::result(builtin, made, || operand(&operands[0]))
            }
            ExprKind::Boolean(_) | ExprKind::Unary(..) | ExprKind::Binary(..) => Shape::Boolean,
            ExprKind::Range(shape, _)
            | ExprKind::List(shape, _)
            | ExprKind::Record(shape, ..)
            | ExprKind::Blank(shape) => *shape,
        }
    }
}

impl Function<'_> {
    /// Visits the shapes of its result, variables and literals.
    pub fn shapes_mut(&mut self, visit: &mut impl FnMut(&mut Shape)) {
        self.result
            .iter_mut()
            .chain(self.variables.iter_mut().map(|variable| &mut variable.shape))
            .for_each(&mut *visit);
        walk_mut(&mut self.body, &mut |statement| {
            if let StmtKind::Generate(_, series, _) = &mut statement.kind
                && let Source::Rows(shape, _) = &mut series.source
            {
                visit(shape);
            }
            if let StmtKind::Call(_, Callee::Service(_, list), _) = &mut statement.kind {
                visit(list);
            }
            statement.exprs_mut(&mut |expr| {
                use ExprKind::*;
                if let Range(shape, _) | List(shape, _) | Record(shape, ..) | Builtin(shape, ..) | Blank(shape) =
                    &mut expr.kind
                {
                    visit(shape);
                }
            });
        });
    }
}
