//! The variables of a body that only ever hold a bare integer or Boolean.

use sysm_calculus::scope::{Binding, Body, Builtin, Role, Scope};
use sysm_calculus::syntax::{BinaryOp, Expr, ExprKind, Name, StmtKind, walk_statements};

pub(super) struct Scalars<'p> {
    scope: Scope<'p>,
    /// One for each variable of the scope.
    is_scalar: Vec<bool>,
}

impl<'p> Scalars<'p> {
    /// Starts from every local, and strikes out each that some assignment may give another kind of value.
    pub fn of(body: Body<'p>) -> Self {
        let scope = Scope::of(body);
        let is_scalar = scope.variables.iter().map(|variable| variable.role == Role::Local).collect();
        let mut scalars = Scalars { scope, is_scalar };
        let mut unchecked = Vec::new();
        walk_statements(body.statements(), &mut |statement| {
            let (target, value) = match &statement.kind {
                StmtKind::Assign(target, value) if target.fields.is_empty() => (target.root, Some(value)),
                StmtKind::Assign(target, _) => (target.root, None),
                StmtKind::For(variable, arm) if !scalars.calls(&arm.head, Builtin::Range) => (*variable, None),
                _ => return,
            };
            match (scalars.scope.resolve(target), value) {
                (Binding::Variable(variable), Some(value)) => unchecked.push((variable, value)),
                (Binding::Variable(variable), None) => scalars.is_scalar[variable] = false,
                _ => {}
            }
        });
        let mut readers = vec![Vec::new(); scalars.is_scalar.len()];
        for &(target, value) in &unchecked {
            value.walk(&mut |expr| {
                if let ExprKind::Name(_, name) = &expr.kind
                    && let Some(read) = scalars.variable(name)
                {
                    readers[read].push((target, value));
                }
            });
        }
        while let Some((target, value)) = unchecked.pop() {
            if scalars.is_scalar[target] && !scalars.yields_scalar(value) {
                scalars.is_scalar[target] = false;
                unchecked.append(&mut readers[target]);
            }
        }
        scalars
    }

    /// Whether `name` is one of those variables.
    pub fn holds(&self, name: &str) -> bool {
        matches!(self.scope.lookup(name), Binding::Variable(variable) if self.is_scalar[variable])
    }

    fn variable(&self, name: &Name) -> Option<usize> {
        match self.scope.resolve(name.root) {
            Binding::Variable(variable) if name.fields.is_empty() => Some(variable),
            _ => None,
        }
    }

    fn calls(&self, expr: &Expr, builtin: Builtin) -> bool {
        let ExprKind::Call(call) = &expr.without_parens().kind else { return false };
        matches!(self.scope.resolve(call.callee.root), Binding::Builtin(called) if called == builtin)
    }

    fn yields_scalar(&self, expr: &Expr) -> bool {
        match &expr.without_parens().kind {
            ExprKind::Integer(_) | ExprKind::Boolean(_) | ExprKind::Unary(..) => true,
            // Only `+` can make a string, and only of strings.
            ExprKind::Chain(first, rest) => {
                self.yields_scalar(first)
                    || rest.iter().any(|(operator, operand)| *operator != BinaryOp::Add || self.yields_scalar(operand))
            }
            ExprKind::Name(_, name) => self.variable(name).is_some_and(|variable| self.is_scalar[variable]),
            _ => self.calls(expr, Builtin::Len),
        }
    }
}
