//! Every identifier of a file, with what it stands for.

use sysm_base::Span;
use sysm_calculus::scope::{Binding, Role, Scope};
use sysm_calculus::syntax::{Expr, ExprKind, Name, Selector, Stmt, StmtKind, walk_statements};
use sysm_calculus::{Body, Program, library};

/// What an identifier stands for. Where there is no declaration, its text tells one from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Variable {
        declared: Span,
        role: Role,
    },
    Function {
        declared: Span,
    },
    Builtin,
    /// A variable that nothing supplies, in this body.
    Unbound(usize),
    Field,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Occurrence {
    pub span: Span,
    pub symbol: Symbol,
    /// The index of the body whose scope it is looked up in.
    pub body: usize,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    Read,
    Write,
    /// A change to what is already there, as by `+=` or an index.
    Update,
    /// The name in a record's `name = value`.
    RecordField,
    /// A short capture, with its keyword, as the value taken from the outer body.
    ShortSource(Span),
    /// A short capture, with its keyword, as the variable that the closure declares.
    ShortCapture(Span),
}

impl Occurrence {
    pub fn is_definition(&self) -> bool {
        match self.symbol {
            Symbol::Variable { declared, .. } | Symbol::Function { declared } => declared == self.span,
            Symbol::Field => !matches!(self.usage, Usage::Read | Usage::Update),
            Symbol::Builtin | Symbol::Unbound(_) => false,
        }
    }
}

/// In source order. A short capture occurs twice, and the outer body's comes first.
pub(super) fn occurrences(program: &Program) -> Vec<Occurrence> {
    let mut found = Vec::new();
    for (index, body) in program.bodies().into_iter().enumerate() {
        Collector { program, scope: Scope::of(body), body: index, found: &mut found }.body(body);
    }
    found.sort_by_key(|occurrence| occurrence.span);
    found
}

struct Collector<'a, 'p> {
    program: &'p Program,
    scope: Scope<'p>,
    body: usize,
    found: &'a mut Vec<Occurrence>,
}

impl Collector<'_, '_> {
    fn body(&mut self, body: Body<'_>) {
        if let Some(function) = body.function {
            if function.is_closure
                && let Some(name) = function.name
            {
                self.root(name, Usage::Write);
            }
            function.parameters.iter().for_each(|parameter| self.root(parameter.name, Usage::Write));
            for capture in &function.captures {
                let is_short = capture.value.span.covers(capture.name);
                self.root(capture.name, if is_short { Usage::ShortCapture(capture.value.span) } else { Usage::Write });
            }
        }
        walk_statements(body.statements(), &mut |statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Assign(target, _) | StmtKind::Null(target) => self.name(target, Usage::Write),
            StmtKind::Update(update) => {
                let usage = if update.operator.is_some() { Usage::Update } else { Usage::Write };
                self.name(&update.name, Usage::Update);
                self.selectors(&update.selectors, usage);
            }
            StmtKind::Call(call) => self.callee(&call.callee),
            StmtKind::For(variable, _) => self.root(*variable, Usage::Write),
            StmtKind::Supply(names) => names.iter().for_each(|&name| self.root(name, Usage::Write)),
            StmtKind::Demand(names) => names.iter().for_each(|name| self.name(name, Usage::Read)),
            StmtKind::Function(function) => function.name.into_iter().for_each(|name| self.function(name)),
            StmtKind::Error(Some(name)) => self.function(*name),
            _ => {}
        }
        let mut short_captures = Vec::new();
        statement.walk_expressions(&mut |expr| self.expression(expr, &mut short_captures));
    }

    /// `short_captures` are those that the walk has yet to reach, the next one last.
    fn expression(&mut self, expr: &Expr, short_captures: &mut Vec<Span>) {
        match &expr.kind {
            ExprKind::Name(_, name) => {
                let short = short_captures.pop_if(|next| *next == expr.span);
                self.name(name, short.map_or(Usage::Read, Usage::ShortSource));
            }
            ExprKind::Call(call) => self.callee(&call.callee),
            ExprKind::Select(_, selectors) => self.selectors(selectors, Usage::Read),
            ExprKind::Record(fields) => {
                fields.iter().for_each(|field| self.push(field.name, Symbol::Field, Usage::RecordField));
            }
            ExprKind::Closure(closure) => {
                let short = closure.captures.iter().filter(|capture| capture.value.span.covers(capture.name));
                short_captures.extend(short.rev().map(|capture| capture.value.span));
            }
            _ => {}
        }
    }

    fn name(&mut self, name: &Name, usage: Usage) {
        let mut is_under_self = false;
        for (index, segment) in name.segments().enumerate() {
            let symbol = match self.symbol(segment) {
                root if index == 0 => root,
                capture @ Symbol::Variable { role: Role::Capture, .. } if is_under_self => capture,
                _ => Symbol::Field,
            };
            is_under_self = matches!(symbol, Symbol::Variable { role: Role::SelfName, .. });
            self.push(segment, symbol, if index == name.fields.len() { usage } else { Usage::Read });
        }
    }

    /// `usage` is that of the last.
    fn selectors(&mut self, selectors: &[Selector], usage: Usage) {
        for (count, selector) in (1..).zip(selectors) {
            if let &Selector::Field(field) = selector {
                self.push(field, Symbol::Field, if count == selectors.len() { usage } else { Usage::Read });
            }
        }
    }

    fn callee(&mut self, name: &Name) {
        let is_free = name.fields.is_empty() && matches!(self.symbol(name.root), Symbol::Unbound(_));
        if is_free && library::has(self.program.text(name.root)) {
            self.push(name.root, Symbol::Builtin, Usage::Read);
        } else {
            self.name(name, Usage::Read);
        }
    }

    fn function(&mut self, name: Span) {
        self.push(name, Symbol::Function { declared: name }, Usage::Write);
    }

    fn root(&mut self, span: Span, usage: Usage) {
        self.push(span, self.symbol(span), usage);
    }

    fn symbol(&self, identifier: Span) -> Symbol {
        match self.scope.resolve(identifier) {
            Binding::Variable(index) => {
                let variable = self.scope.variables[index];
                Symbol::Variable { declared: variable.span, role: variable.role }
            }
            Binding::Function { name: declared, .. } => Symbol::Function { declared },
            Binding::Builtin(_) => Symbol::Builtin,
            Binding::Unbound => Symbol::Unbound(self.body),
        }
    }

    fn push(&mut self, span: Span, symbol: Symbol, usage: Usage) {
        self.found.push(Occurrence { span, symbol, body: self.body, usage });
    }
}
