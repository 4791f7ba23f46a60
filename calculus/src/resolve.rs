//! From the syntax tree to the resolved form. Every static error of a body is found here.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Code, Diagnostic, Span, counted};

use crate::builtin::Access;
use crate::library;
use crate::program::{Body, Program};
use crate::resolved::*;
use crate::scope::{Binding, Role, Scope};
use crate::syntax::{self, Keyword, Name};

impl Program {
    /// The resolved form, or the syntax and static errors.
    pub fn resolve(&self) -> Result<Resolved<'_>, Vec<Diagnostic>> {
        let (mut routines, errors) = self.map_routines(self.bodies(), |routine| routine);
        if !errors.is_empty() {
            return Err(errors);
        }
        let calls = routines.iter().flat_map(|routine| &routine.library_calls);
        let copies = calls.filter_map(|&name| library::function(self.text(name))?.resolve(Some(name)).ok());
        routines.extend(Vec::from_iter(copies));
        routines[1..].sort_by_key(|routine| routine.span.start);
        Ok(Resolved { routines })
    }

    /// Resolves `bodies` in parallel, and keeps what `each` makes of those without an error. Also gives the errors.
    pub fn map_routines<'p, T: Send>(
        &'p self,
        bodies: Vec<Body<'p>>,
        each: impl Fn(Routine<'p>) -> T + Sync,
    ) -> (Vec<T>, Vec<Diagnostic>) {
        let bodies: Vec<_> =
            bodies.into_par_iter().with_min_len(16).map(|body| body.resolve(None).map(&each)).collect();
        let (mut results, mut errors) = (Vec::with_capacity(bodies.len()), self.parse_errors().to_vec());
        for body in bodies {
            match body {
                Ok(result) => results.push(result),
                Err(found) => errors.extend(found),
            }
        }
        errors.sort_by_key(|error| error.span);
        (results, errors)
    }
}

impl<'p> Body<'p> {
    /// Fails with its static errors. If it has a syntax error there are none, since the lost text may have bound any name.
    /// A function of the library is given the place of its `call`.
    fn resolve(self, call: Option<Span>) -> Result<Routine<'p>, Vec<Diagnostic>> {
        let (program, scope) = (self.program, Scope::of(self));
        let mut routine = Routine {
            kind: match self.function {
                None => RoutineKind::TopLevel,
                Some(function) if function.is_closure => RoutineKind::Closure,
                Some(_) => RoutineKind::Function,
            },
            name: self.function.and_then(|function| function.name).map(|name| program.text(name)),
            span: call.unwrap_or(self.span()),
            parameters: Vec::new(),
            locals: Vec::with_capacity(scope.variables.len()),
            captures: Vec::new(),
            unbound: Vec::new(),
            statements: Box::default(),
            demanded: Vec::new(),
            library_calls: Vec::new(),
            is_library: call.is_some(),
        };
        for variable in &scope.variables {
            let (name, span) = (program.text(variable.span), call.unwrap_or(variable.span));
            match variable.role {
                Role::Parameter(ask) => routine.parameters.push(Parameter { name, span, ask }),
                Role::Local => routine.locals.push(name),
                Role::Capture => routine.captures.push(name),
                Role::SelfName => {}
            }
        }
        let declared_twice = |&(repeat, first): &(Span, Span)| {
            let message = format!("`{}` is declared twice", program.text(repeat));
            Diagnostic::new(Code::Static, repeat, message).with_related(first, "first declared here")
        };
        let errors = scope.repeats.iter().map(declared_twice).collect();
        let unbound = FxHashMap::default();
        let mut resolver = Resolver { program, scope, routine, unbound, loops: 0, errors, has_syntax_error: false };
        resolver.routine.statements = resolver.statements(self.statements());
        if self.function.is_none() {
            resolver.routine.demanded =
                program.demanded().map(|name| resolver.name(None, name, Access::Read)).collect();
        }
        match resolver {
            Resolver { has_syntax_error: true, .. } => Err(Vec::new()),
            Resolver { errors, .. } if !errors.is_empty() => Err(errors),
            Resolver { routine, .. } => Ok(routine),
        }
    }
}

/// After an error it goes on with any node at all, to find more.
struct Resolver<'p> {
    program: &'p Program,
    scope: Scope<'p>,
    routine: Routine<'p>,
    unbound: FxHashMap<&'p str, u32>,
    /// How many loops are open.
    loops: u32,
    errors: Vec<Diagnostic>,
    has_syntax_error: bool,
}

impl<'p> Resolver<'p> {
    /// Reports a static error about the text at `span`, which the message begins with.
    fn error(&mut self, span: Span, rest_of_message: &str) {
        let first_line = self.program.text(span).lines().next().unwrap_or_default();
        self.errors.push(Diagnostic::new(Code::Static, span, format!("`{first_line}` {rest_of_message}")));
    }

    /// Adds to the last error.
    fn advise(&mut self, help: Option<String>) {
        if let Some(error) = self.errors.last_mut() {
            error.help = help;
        }
    }

    /// The text of the program that stands for `span` of this body.
    fn blame(&self, span: Span) -> Span {
        if self.routine.is_library { self.routine.span } else { span }
    }

    fn statements(&mut self, statements: &'p [syntax::Stmt]) -> Box<[Stmt<'p>]> {
        let mut resolved = Vec::with_capacity(statements.len());
        resolved.extend(
            statements.iter().filter_map(|it| Some(Stmt { kind: self.statement(it)?, span: self.blame(it.span) })),
        );
        resolved.into()
    }

    fn block(&mut self, block: &'p syntax::Block) -> Block<'p> {
        Block { statements: self.statements(&block.statements), span: self.blame(block.span) }
    }

    /// `None` for what isn't run.
    fn statement(&mut self, statement: &'p syntax::Stmt) -> Option<StmtKind<'p>> {
        use syntax::StmtKind::*;
        let span = self.blame(statement.span);
        Some(match &statement.kind {
            Assign(target, value) => {
                let target = self.target(target);
                StmtKind::Assign(self.take_into(value, target.slot().is_some()), target)
            }
            Null(target) => StmtKind::Null(self.target(target)),
            Update(update) => self.update(update),
            Observe(observed) => StmtKind::Observe(self.read(observed)),
            Call(call) => StmtKind::Discard(Expr { kind: self.call(call, span), span }),
            If(arms, otherwise) => {
                let arm = |arm: &'p syntax::Arm| Arm {
                    head: self.read(&arm.head),
                    head_span: self.blame(arm.head.span),
                    block: self.block(&arm.block),
                };
                StmtKind::If(arms.iter().map(arm).collect(), otherwise.as_ref().map(|block| self.block(block)))
            }
            While(arm) => {
                let condition = self.read(&arm.head);
                StmtKind::While(self.repeat(condition, arm))
            }
            For(variable, arm) => {
                let target = self.target(&Name::bare(*variable));
                let list = self.take_into(&arm.head, target.slot().is_some());
                StmtKind::For(self.repeat(list, arm), target)
            }
            Break | Continue if self.loops == 0 => {
                self.error(span, "is outside any loop");
                return None;
            }
            Break => StmtKind::Break,
            Continue => StmtKind::Continue,
            Return(value) => {
                if self.routine.kind == RoutineKind::TopLevel {
                    self.error(Span::new(span.start, span.start + "return".len() as u32), "is outside any function");
                }
                let unit = || Expr { kind: ExprKind::Record(Box::default()), span };
                StmtKind::Return(value.as_ref().map_or_else(unit, |value| self.take(value)))
            }
            Error(None) => {
                self.has_syntax_error = true;
                return None;
            }
            Supply(_) | Demand(_) | Function(_) | Error(Some(_)) => return None,
        })
    }

    fn update(&mut self, syntax::Update { name, selectors, operator, value }: &'p syntax::Update) -> StmtKind<'p> {
        let place = self.target(name);
        if let (&Some(operator), []) = (operator, &selectors[..]) {
            let old = Expr { span: place.span, kind: ExprKind::Read(place.clone()) };
            let span = self.blame(name.root.to(value.span));
            let sum = ExprKind::Chain(Box::new(old), Box::new([Link { operand: self.read(value), operator, span }]));
            return StmtKind::Assign(Expr { kind: sum, span }, place);
        }
        let selectors = self.selectors(name.root, selectors).into();
        let value = if operator.is_some() { self.read(value) } else { self.take(value) };
        StmtKind::Update(Box::new(Update { place, selectors, operator: *operator, value }))
    }

    fn selectors(&mut self, owner: Span, selectors: &'p [syntax::Selector]) -> Vec<Selector<'p>> {
        let selector = |selector: &'p syntax::Selector| {
            let kind = match selector {
                &syntax::Selector::Field(name) => SelectorKind::Field(self.program.text(name)),
                syntax::Selector::Index(index, _) => SelectorKind::Index(self.read(index)),
            };
            Selector { kind, span: self.blame(owner.to(selector.span())) }
        };
        selectors.iter().map(selector).collect()
    }

    fn repeat(&mut self, head: Expr<'p>, arm: &'p syntax::Arm) -> Box<Arm<'p>> {
        self.loops += 1;
        let block = self.block(&arm.block);
        self.loops -= 1;
        Box::new(Arm { head, head_span: self.blame(arm.head.span), block })
    }

    fn read(&mut self, expr: &'p syntax::Expr) -> Expr<'p> {
        self.expression(expr, Access::Read)
    }

    fn take(&mut self, expr: &'p syntax::Expr) -> Expr<'p> {
        self.take_into(expr, false)
    }

    fn take_into(&mut self, expr: &'p syntax::Expr, can_hold_alias: bool) -> Expr<'p> {
        if !can_hold_alias
            && let syntax::ExprKind::Name(Some(Keyword { bid: Bid::Ref, .. }), name) = &expr.without_parens().kind
        {
            let allowed = "only a variable that isn't a capture, an argument of a function that isn't built in, or a `for` loop can";
            self.error(name.span(), &format!("can't be aliased here; {allowed}"));
        }
        self.expression(expr, Access::Take)
    }

    fn expression(&mut self, expr: &'p syntax::Expr, access: Access) -> Expr<'p> {
        use syntax::ExprKind::*;
        let kind = match &expr.kind {
            Paren(inner) => return self.expression(inner, access),
            Name(keyword, name) => return self.name(*keyword, name, access),
            &Integer(value) => ExprKind::Integer(value),
            &Real(value) => ExprKind::Real(value),
            Select(owner, selectors) if let Name(Some(_), name) = &owner.kind => {
                self.error(expr.span, "has a bid, but a part that is selected from a value takes none");
                self.advise(Some("leave the bid out; `for` can move or alias each element of a list in turn".into()));
                ExprKind::Select(
                    Box::new(self.name(None, name, Access::Read)),
                    self.selectors(owner.span, selectors).into(),
                )
            }
            Select(owner, selectors) => select(self.read(owner), self.selectors(owner.span, selectors)),
            &Boolean(value) => ExprKind::Boolean(value),
            String(text) => ExprKind::String(text),
            Unary(operators, operand) => {
                ExprKind::Unary(Box::new(self.read(operand)), operators.iter().rev().copied().collect())
            }
            Chain(first, rest) => self.chain(first, rest),
            Call(call) => self.call(call, self.blame(expr.span)),
            List(elements) => ExprKind::List(elements.iter().map(|element| self.take(element)).collect()),
            Record(fields) => {
                let checked = if fields.len() > 1 { &fields[..] } else { &[] };
                let mut seen = FxHashSet::with_capacity_and_hasher(checked.len(), Default::default());
                for field in checked {
                    if !seen.insert(self.program.text(field.name)) {
                        self.error(field.name, "is already a field of this record");
                    }
                }
                ExprKind::Record(self.fields(fields))
            }
            Closure(closure) => ExprKind::Closure(self.fields(&closure.captures), FunctionId(closure.span)),
        };
        Expr { kind, span: self.blame(expr.span) }
    }

    fn fields(&mut self, fields: &'p [syntax::Field]) -> Box<[Field<'p>]> {
        fields
            .iter()
            .map(|field| Field { name: self.program.text(field.name), value: self.take(&field.value) })
            .collect()
    }

    fn chain(&mut self, first: &'p syntax::Expr, rest: &'p [(BinaryOp, syntax::Expr)]) -> ExprKind<'p> {
        if let [(operator @ (BinaryOp::And | BinaryOp::Or), _), ..] = rest {
            let operands = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
            let operands = operands.map(|operand| self.read(operand)).collect();
            return ExprKind::ShortCircuit { operands, decisive: *operator == BinaryOp::Or };
        }
        let start = Box::new(self.read(first));
        let link = |(operator, operand): &'p (BinaryOp, syntax::Expr)| Link {
            operand: self.read(operand),
            operator: *operator,
            span: self.blame(first.span.to(operand.span)),
        };
        ExprKind::Chain(start, rest.iter().map(link).collect())
    }

    fn call(&mut self, syntax::Call { callee, arguments }: &'p syntax::Call, span: Span) -> ExprKind<'p> {
        let (binding, name) = (self.scope.resolve(callee.root), self.program.text(callee.root));
        let is_free = callee.fields.is_empty() && matches!(binding, Binding::Builtin(_) | Binding::Unbound);
        let callee = match binding {
            _ if is_free && let Some(builtin) = Builtin::named(name) => {
                return self.builtin(builtin, callee.root, arguments, span);
            }
            _ if is_free
                && self.program.is_hosted()
                && let Some(service) = Service::named(name) =>
            {
                return self.builtin(Builtin::Service(service), callee.root, arguments, span);
            }
            _ if is_free && let Some(Body { function: Some(function), .. }) = library::function(name) => {
                self.has_arity(callee.root, function.parameters.len(), arguments.len());
                self.routine.library_calls.push(callee.root);
                Callee::Function(FunctionId(callee.root), callee.root)
            }
            Binding::Function { whole, .. } if callee.fields.is_empty() => {
                Callee::Function(FunctionId(whole), callee.root)
            }
            _ => Callee::Place(self.place(callee, binding)),
        };
        let arguments = arguments.iter().map(|argument| self.take_into(argument, true)).collect();
        ExprKind::Call(Box::new(Call { arguments, callee }))
    }

    fn has_arity(&mut self, name: Span, wanted: usize, given: usize) -> bool {
        if wanted != given {
            self.error(name, &format!("takes {}, not {given}", counted(wanted, "argument")));
        }
        wanted == given
    }

    fn builtin(&mut self, builtin: Builtin, name: Span, arguments: &'p [syntax::Expr], span: Span) -> ExprKind<'p> {
        let wanted = if builtin == Builtin::Range { arguments.len().clamp(1, 2) } else { builtin.parameters().len() };
        if !self.has_arity(name, wanted, arguments.len()) {
            return ExprKind::Builtin(Box::default(), builtin);
        }
        if let (Builtin::At, [owner, index]) = (builtin, arguments) {
            return select(self.read(owner), vec![Selector { kind: SelectorKind::Index(self.read(index)), span }]);
        }
        let operands = arguments.iter().zip(builtin.parameters()).map(|(argument, access)| match access {
            Access::Read => self.read(argument),
            Access::Take => self.take(argument),
        });
        ExprKind::Builtin(operands.collect(), builtin)
    }

    fn name(&mut self, keyword: Option<Keyword>, name: &Name, access: Access) -> Expr<'p> {
        if access == Access::Read && keyword.is_some() {
            self.error(name.span(), "is only read here, so it takes no bid");
        }
        let kind = match self.scope.resolve(name.root) {
            Binding::Function { whole, .. } if name.fields.is_empty() => {
                if access == Access::Take && keyword.is_some() {
                    self.error(name.root, "is a top-level function, which is a constant and takes no bid");
                }
                ExprKind::Function(FunctionId(whole))
            }
            binding if access == Access::Read => ExprKind::Read(self.place(name, binding)),
            binding => {
                let (place, bid) = (self.place(name, binding), keyword.map_or(Bid::Copy, |keyword| keyword.bid));
                if bid == Bid::Move && place.is_whole_closure() {
                    self.error(name.root, "is the closure's self name, and can't be moved");
                }
                ExprKind::Take(place, bid, keyword.map(|keyword| self.blame(keyword.span)))
            }
        };
        Expr { kind, span: self.blame(name.span()) }
    }

    fn target(&mut self, name: &Name) -> Place<'p> {
        let binding = self.scope.resolve(name.root);
        if matches!(binding, Binding::Variable(index) if self.scope.variables[index].role == Role::SelfName) {
            self.error(name.root, "is the closure's self name; neither it nor its fields can be assigned");
        }
        self.place(name, binding)
    }

    fn place(&mut self, name: &Name, binding: Binding) -> Place<'p> {
        let (program, mut capture) = (self.program, None);
        let root = match binding {
            Binding::Variable(index) => match self.scope.variables[index].role {
                Role::Parameter(_) => Root::Slot(index as u32),
                // The locals come last, in the scope as in the frame.
                Role::Local => Root::Slot((index + self.routine.slot_count() - self.scope.variables.len()) as u32),
                Role::SelfName => Root::Closure,
                Role::Capture => {
                    capture = Some(&name.root);
                    Root::Closure
                }
            },
            Binding::Function { .. } => {
                self.error(name.root, "is a top-level function, and has no fields");
                Root::Unbound(0)
            }
            Binding::Builtin(_) => {
                self.error(name.root, "is a built-in, and can only be called");
                self.advise(library::advice_on_passing(program.text(name.root)));
                Root::Unbound(0)
            }
            Binding::Unbound => {
                Root::Unbound(*self.unbound.entry(program.text(name.root)).or_insert_with_key(|name| {
                    self.routine.unbound.push(name);
                    self.routine.unbound.len() as u32 - 1
                }))
            }
        };
        let fields = match (capture, &*name.fields) {
            (None, []) => Box::default(),
            _ => capture.into_iter().chain(&name.fields).map(|&field| program.text(field)).collect(),
        };
        Place { root, fields, span: self.blame(name.span()) }
    }
}

/// A part of a part is one selection, so that nothing but the last is duplicated.
fn select<'p>(owner: Expr<'p>, selectors: Vec<Selector<'p>>) -> ExprKind<'p> {
    match owner.kind {
        ExprKind::Select(owner, first) => ExprKind::Select(owner, first.into_iter().chain(selectors).collect()),
        _ => ExprKind::Select(Box::new(owner), selectors.into()),
    }
}
