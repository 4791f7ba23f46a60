//! The function that is being changed, and what is known of the others.

use super::effects::Effects;
use crate::ir::*;

/// Why a list stays.
#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    pub reason: String,
    pub at: At,
}

pub(super) type Attempt<T = ()> = Result<T, Obstacle>;

pub(super) fn obstacle<T>(reason: impl Into<String>, at: At) -> Attempt<T> {
    Err(Obstacle { reason: reason.into(), at })
}

pub(super) struct Frame<'a, 'p> {
    pub variables: Vec<Variable<'p>>,
    pub result: Option<Shape>,
    pub shapes: &'a mut Shapes<'p>,
    pub functions: &'a [Function<'p>],
    /// The effects of calling each function.
    pub calls: &'a [Effects],
    /// For each function, why it can't be inlined.
    pub sealed: &'a [Option<&'static str>],
}

impl<'p> Frame<'_, 'p> {
    pub fn typing(&self) -> Typing<'_, 'p> {
        Typing { shapes: self.shapes, variables: &self.variables }
    }

    pub fn effects(&self, block: &[Stmt<'p>]) -> Effects {
        Effects::of(block, self.typing(), self.calls)
    }

    pub fn shape(&self, variable: Var) -> Shape {
        self.variables[variable].shape
    }

    /// How a message speaks of a variable.
    pub fn mention(&self, variable: Var) -> String {
        let Variable { name, is_temporary, .. } = self.variables[variable];
        if is_temporary { "result".into() } else { format!("`{name}`") }
    }

    pub fn add(&mut self, variable: Variable<'p>) -> Var {
        self.variables.push(Variable { holding: Holding::Owned, ..variable });
        self.variables.len() - 1
    }

    pub fn temporary(&mut self, name: &'p str, shape: Shape) -> Var {
        self.add(Variable { name, shape, holding: Holding::Owned, is_temporary: true })
    }

    /// Adds a statement to `block` that evaluates `value` into a temporary.
    pub fn store(&mut self, name: &'p str, mut value: Expr<'p>, block: &mut Block<'p>) -> Var {
        let temporary = self.temporary(name, self.typing().expr(&value));
        value.set_access(Access::Copy);
        block.push(Stmt::assign(temporary, value));
        temporary
    }

    pub fn blank(&self, variable: Var, at: At) -> Stmt<'p> {
        Stmt::assign(variable, ExprKind::Blank(self.shape(variable)).at(at))
    }

    /// Statements that run `body` with each element of `list` in the variable `element`.
    pub fn each(&mut self, element: Var, list: Expr<'p>, body: Block<'p>, at: At) -> Block<'p> {
        let (target, mut block) = (Place::whole(element, Access::Write), Block::new());
        let kind = match list.kind {
            ExprKind::Range(_, bounds) => StmtKind::Generate(target, Series::range(bounds), body),
            _ => StmtKind::Each(target, Place::whole(self.store("items", list, &mut block), Access::Read), body),
        };
        block.push(kind.at(at));
        block
    }
}

pub(super) fn copy_of<'p>(variable: Var, at: At) -> Expr<'p> {
    Expr::variable(variable, Access::Copy, at)
}

pub(super) fn append<'p>(list: Var, value: Expr<'p>, at: At) -> Stmt<'p> {
    StmtKind::Append(Place::whole(list, Access::Update), value).at(at)
}

pub(super) fn zero<'p>(counter: Var, at: At) -> Stmt<'p> {
    Stmt::assign(counter, ExprKind::Integer(0).at(at))
}

pub(super) fn increment<'p>(counter: Var, at: At) -> Stmt<'p> {
    let (old, one) = (Expr::variable(counter, Access::Read, at), ExprKind::Integer(1).at(at));
    Stmt::assign(counter, Expr::binary(BinaryOp::Add, old, one, at))
}

/// Replaces each statement, at every depth, by what `rewrite` adds to the block for it.
pub(super) fn rewrite<'p>(block: &mut Block<'p>, rewrite: &mut impl FnMut(Stmt<'p>, &mut Block<'p>)) {
    walk_blocks(block, &mut |block| std::mem::take(block).into_iter().for_each(|statement| rewrite(statement, block)));
}
