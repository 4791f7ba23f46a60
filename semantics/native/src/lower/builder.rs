//! The function that is being made.

use sysm_base::{Source, Span};
use sysm_calculus::resolved::{self as tree, Resolved, Root, RoutineKind};

use crate::ir::*;

pub(super) struct Builder<'a, 'p> {
    pub program: &'a Resolved<'p>,
    pub source: &'p Source,
    pub routine: &'a tree::Routine<'p>,
    pub canonical: bool,
    /// Whether the program has any. An assignment to an element may then add one.
    pub has_dicts: bool,
    pub function: Function<'p>,
    /// The statements so far of the innermost block.
    pub block: Block<'p>,
    /// Indices of the assignments in hand, each with the temporary that holds it.
    pub indices: Vec<(Expr<'p>, Expr<'p>)>,
}

impl<'a, 'p> Builder<'a, 'p> {
    pub fn new(
        program: &'a Resolved<'p>,
        source: &'p Source,
        index: Routine,
        canonical: bool,
        has_dicts: bool,
    ) -> Self {
        let routine = &program.routines[index];
        let (kind, name) = match routine.kind {
            RoutineKind::TopLevel => (FunctionKind::TopLevel, "top_level"),
            RoutineKind::Function => (FunctionKind::Function, "function"),
            RoutineKind::Closure => (FunctionKind::Closure, "closure"),
        };
        let closure = (kind == FunctionKind::Closure).then_some("self");
        let names = closure.into_iter().chain(routine.slots()).chain(routine.unbound.iter().copied());
        let names =
            names.map(|own| if routine.is_library && own == "result" { routine.name.unwrap_or(own) } else { own });
        let variable = |name| Variable { name, shape: Shape::Never, holding: Holding::Owned, is_temporary: false };
        let function = Function {
            name: routine.name.unwrap_or(name),
            kind,
            routine: index,
            parameters: routine.parameters.len() + usize::from(closure.is_some()),
            variables: names.map(variable).collect(),
            result: (kind != FunctionKind::TopLevel).then_some(Shape::Never),
            body: Block::new(),
        };
        Builder { program, source, routine, canonical, has_dicts, function, block: Block::new(), indices: Vec::new() }
    }

    pub fn root(&self, root: Root) -> Var {
        let first = usize::from(self.function.kind == FunctionKind::Closure);
        match root {
            Root::Closure => 0,
            Root::Slot(slot) => first + slot as usize,
            Root::Unbound(index) => first + self.routine.slot_count() + index as usize,
        }
    }

    pub fn place(&self, place: &tree::Place<'p>, access: Access) -> Place<'p> {
        let steps = place.fields.iter().map(|name| (Step::Field(name), At(place.span))).collect();
        Place { root: self.root(place.root), steps, access }
    }

    pub fn push(&mut self, statement: StmtKind<'p>, span: Span) {
        self.block.push(statement.at(At(span)));
    }

    /// The statements that `build` adds, apart from the others.
    pub fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Block<'p>, T) {
        let outer = std::mem::take(&mut self.block);
        let result = build(self);
        (std::mem::replace(&mut self.block, outer), result)
    }

    pub fn temporary(&mut self, name: &'p str) -> Var {
        self.function.temporary(name, Shape::Never)
    }

    /// Evaluates `value` now, into a temporary.
    pub fn store(&mut self, value: Expr<'p>, name: &'p str) -> Var {
        let stored = value.variable_read().filter(|&root| self.function.variables[root].is_temporary);
        stored.unwrap_or_else(|| {
            let temporary = self.temporary(name);
            self.block.push(Stmt::assign(temporary, kept(value)));
            temporary
        })
    }

    pub fn settle(&mut self, value: Expr<'p>, name: &'p str) -> Expr<'p> {
        let at = value.at;
        if value.is_constant() { value } else { Expr::variable(self.store(value, name), Access::Read, at) }
    }

    /// Where `value` lies, or else a temporary that holds it.
    pub fn as_place(&mut self, value: Expr<'p>, name: &'p str) -> Place<'p> {
        match value.kind {
            ExprKind::Place(place) => place,
            _ => Place::whole(self.store(value, name), Access::Read),
        }
    }

    /// Faults now if `place` doesn't exist.
    pub fn probe(&mut self, place: &Place<'p>, span: Span) {
        if !place.steps.is_empty() {
            self.push(StmtKind::Check(ExprKind::Place(place.with(Access::Probe)).at(At(span))), span);
        }
    }

    pub fn is_one_line(&self, one: Span, other: Span) -> bool {
        self.source.line(one.start.min(other.start)) == self.source.line(one.end.max(other.end))
    }
}
