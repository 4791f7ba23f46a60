//! Functions and their statements.

use super::body::Body;
use super::names::quoted;
use crate::ir::*;
use crate::split::{LONGEST_FUNCTION, weight};

impl<'p> Body<'_, 'p> {
    pub fn definition(mut self) -> String {
        let (context, function) = (self.context, self.function);
        let parameters = (0..function.parameters).map(|parameter| self.declarator(parameter));
        let depth = context.recurses[self.id].then(|| format!("m::Depth {}", self.depth));
        let parameters = Vec::from_iter(parameters.chain(depth)).join(", ");
        let result = function.result.map_or("void".into(), |shape| self.type_name(shape));
        let effort = match function.kind {
            _ if weight(&function.body) > LONGEST_FUNCTION => "SYSM_UNOPTIMISED ",
            FunctionKind::Part { repeats: false } => "SYSM_UNOPTIMISED ",
            FunctionKind::Part { repeats: true } => "[[gnu::noinline]] ",
            _ => "",
        };
        self.write(&format!("{effort}static {result} {}({parameters}) {{", context.functions[self.id]));
        let body = match &function.body[..] {
            [rest @ .., Stmt { kind: StmtKind::Return(None), .. }] => rest,
            all => all,
        };
        self.block(body);
        if function.kind == FunctionKind::TopLevel {
            self.write("    m::finish();");
        }
        self.write("}");
        self.text
    }

    pub fn block(&mut self, mut block: &[Stmt<'p>]) {
        self.indent += 1;
        while let [statement, rest @ ..] = block {
            block = rest;
            if let Some(call) = self.returned_call(statement, rest.first()) {
                self.write(&format!("return {call};"));
                (self.statements, block) = (self.statements + 2, &rest[1..]);
            } else if rest.first().is_some_and(|next| self.each_of_literal(statement, next)) {
                block = &rest[1..];
            } else {
                self.statement(statement);
            }
        }
        self.indent -= 1;
    }

    /// The call, if its result gets a variable only to be returned by the next statement.
    fn returned_call(&self, statement: &Stmt<'p>, next: Option<&Stmt<'p>>) -> Option<String> {
        let (StmtKind::Call(Some(target), Callee::Function(callee), arguments), StmtKind::Return(Some(value))) =
            (&statement.kind, &next?.kind)
        else {
            return None;
        };
        let variable = self.initialised(statement).filter(|&variable| value.variable_read() == Some(variable));
        let wanted = self.function.result.filter(|&wanted| wanted == self.typing.place(target));
        (self.scopes.declared_at(self.statements) == [variable?]).then_some(self.call(
            *callee,
            arguments,
            Some(wanted?),
            statement.at,
        ))
    }

    /// The variable that `statement`, which is next, declares and gives its first value.
    pub fn initialised(&self, statement: &Stmt<'p>) -> Option<Var> {
        let (StmtKind::Assign(target, _) | StmtKind::Call(Some(target), ..)) = &statement.kind else { return None };
        let variable =
            target.variable().filter(|variable| self.scopes.declared_at(self.statements).contains(variable))?;
        let mut is_read = false;
        statement.operands(&mut |operand| operand.places(&mut |place| is_read |= place.root == variable));
        (!is_read).then_some(variable)
    }

    /// Declares the variables of `statement`, which is next, but for the one that it initialises.
    pub fn declare(&mut self, statement: &Stmt<'p>) -> Option<Var> {
        let initialised = self.initialised(statement);
        for variable in self.scopes.declared_at(self.statements).to_vec() {
            let is_own = Some(variable) == initialised || self.scopes.is_loop_local[variable];
            let local = &mut self.locals[variable];
            local.is_declared = true;
            local.is_pointer =
                self.function.variables[variable].holding == Holding::Alias && (!is_own || local.changes > 1);
            if !is_own {
                self.write(&format!("{}{{}};", self.declarator(variable)));
            }
        }
        self.statements += 1;
        initialised
    }

    fn statement(&mut self, statement: &Stmt<'p>) {
        let (is_new, at) = (self.declare(statement).is_some(), statement.at);
        let line = self.line(at);
        let code = match &statement.kind {
            StmtKind::Assign(target, value) if let Some(whole) = self.descended(target, value) => {
                format!("{}.descend({})", self.place(&whole), self.expr(value))
            }
            StmtKind::Assign(target, value) if is_new && self.is_table(target.root, value) => {
                format!("SYSM_TABLE auto {} = {}", self.locals[target.root].name, self.expr(value))
            }
            StmtKind::Assign(target, value) => {
                self.assignment(target, self.value(value, self.typing.place(target)), is_new)
            }
            StmtKind::Call(target, Callee::Function(callee), arguments) => {
                let call = self.call(*callee, arguments, target.as_ref().map(|target| self.typing.place(target)), at);
                target.iter().fold(call, |call, target| self.assignment(target, call, is_new))
            }
            &StmtKind::Call(ref target, Callee::Service(service, list), ref arguments) => {
                let call = self.service(service, list, arguments, at);
                target.iter().zip(services::result(service, list)).fold(call, |call, (target, shape)| {
                    self.assignment(target, self.convert(call, shape, self.typing.place(target), at), is_new)
                })
            }
            StmtKind::Call(_, Callee::Held, _) => unreachable!("shapes give every call its function"),
            StmtKind::Append(list, value) => {
                let element = self.typing.shapes.element(self.typing.place(list));
                format!("{}.append({}, {line})", self.place(list), self.value(value, element))
            }
            StmtKind::Extend(list, more) => {
                format!("{}.extend({}, {line})", self.place(list), self.extension(list, more))
            }
            StmtKind::Check(value) => format!("static_cast<void>({})", self.expr(value)),
            StmtKind::Callable(held, count) => {
                let routine = self.unary(UnaryOp::Routine, &ExprKind::Place(held.clone()).at(at), at);
                format!("m::expect_arity(arities[{routine}], {count}, {line})")
            }
            StmtKind::Observe(name, value) => {
                self.context.types.expose(self.typing.expr(value));
                format!("m::observe({}, {})", quoted(name), self.looked_at(value))
            }
            StmtKind::If(condition, then, otherwise) => return self.branches("if", condition, then, otherwise),
            StmtKind::Loop(body) => return self.repeat(body),
            StmtKind::Generate(target, series, body) => return self.generate(target, series, body, at),
            StmtKind::Each(target, list, body) => return self.each(target, list, body, at),
            StmtKind::Defer(kept, body) => return self.defer(kept, body),
            StmtKind::Break => "break".into(),
            StmtKind::Continue => "continue".into(),
            StmtKind::Return(None) => "return".into(),
            StmtKind::Return(Some(value)) => format!("return {}", self.result(value)),
            StmtKind::Raise(kept) => format!("{}.raise()", self.place(kept)),
        };
        self.write(&(code + ";"));
    }

    /// The boxed record that is replaced by a part of itself, as when a stack is popped. It is found before that part, and
    /// so must fault as the part would.
    fn descended(&self, target: &Place<'p>, value: &Expr<'p>) -> Option<Place<'p>> {
        let shape = self.typing.place(target);
        let is_part = |part: &&Place<'p>| {
            part.access == Access::Move && target.contains(part) && !target.is(part) && self.typing.place(part) == shape
        };
        let is_boxed = matches!(shape, Shape::Record(record) if self.typing.shapes.records[record].is_boxed);
        let part = value.place().filter(|_| is_boxed).filter(is_part)?;
        Some(Place { root: part.root, steps: part.steps[..target.steps.len()].to_vec(), access: Access::Update })
    }

    /// Whether the variable only ever holds this list of constants, which can so be made once for all calls.
    fn is_table(&self, variable: Var, value: &Expr<'p>) -> bool {
        let (local, mut is_constant) = (&self.locals[variable], true);
        value.exprs(&mut |part| {
            is_constant &= part.is_constant() || matches!(part.kind, ExprKind::List(..) | ExprKind::Record(..))
        });
        let is_list =
            matches!(value.kind, ExprKind::List(shape, _) if shape == self.function.variables[variable].shape);
        let repeats = self.function.kind != FunctionKind::TopLevel || self.indent > 2;
        is_list && is_constant && repeats && local.is_read && local.changes == 1 && !local.is_moved
    }

    pub fn assignment(&self, target: &Place<'p>, value: String, is_new: bool) -> String {
        let local = &self.locals[target.root];
        let address = if local.is_pointer { "&" } else { "" };
        let kind = self.type_name(self.function.variables[target.root].shape);
        let names_type = kind.ends_with('>') && value.starts_with(&kind);
        match is_new {
            true if names_type && local.is_read => format!("auto {} = {value}", local.name),
            true => format!("{} = {address}{value}", self.declarator(target.root)),
            false if local.is_pointer => format!("{} = &{value}", local.name),
            // A new key may move the value that is assigned to it.
            false if matches!(self.indexed_owner(target), Some(Shape::Dict(_) | Shape::Tagged)) => {
                format!("{} = {}({value})", self.place(target), self.type_name(self.typing.place(target)))
            }
            false => format!("{} = {value}", self.place(target)),
        }
    }

    fn call(&self, id: FunctionId, arguments: &[Expr<'p>], wanted: Option<Shape>, at: At) -> String {
        let callee = &self.context.unit.functions[id];
        let arguments = arguments.iter().zip(&callee.variables).map(|(argument, parameter)| match argument.place() {
            Some(place) if place.access == Access::Update && self.locals[place.root].is_pointer => {
                self.locals[place.root].name.clone()
            }
            _ => self.value(argument, parameter.shape),
        });
        let depth = self.context.recurses[id].then(|| match (self.function.kind, callee.kind) {
            (FunctionKind::Dispatcher, _) | (_, FunctionKind::Part { .. }) => self.depth.clone(),
            _ => format!("{}.deeper({})", self.depth, self.line(at)),
        });
        let call = format!("{}({})", self.context.functions[id], Vec::from_iter(arguments.chain(depth)).join(", "));
        callee.result.zip(wanted).into_iter().fold(call, |call, (shape, wanted)| self.convert(call, shape, wanted, at))
    }

    fn extension(&self, list: &Place<'p>, more: &Expr<'p>) -> String {
        let shape = self.typing.place(list);
        match more.place() {
            // The elements are copied one by one, so the list needn't be.
            Some(place)
                if place.access == Access::Copy && self.typing.place(place) == shape && place.root != list.root =>
            {
                self.place(place)
            }
            _ => self.value(more, shape),
        }
    }

    fn result(&self, value: &Expr<'p>) -> String {
        let wanted = self.function.result.unwrap_or(Shape::Never);
        match value.variable_read().map(|variable| (variable, self.function.variables[variable])) {
            // C++ moves such a variable by itself, or does better. That of a loop may be a reference.
            Some((variable, Variable { holding: Holding::Owned, shape, .. }))
                if shape == wanted
                    && !self.scopes.is_loop_local[variable]
                    && value.place().is_some_and(|place| place.access == Access::Move) =>
            {
                self.locals[variable].name.clone()
            }
            _ => self.value(value, wanted),
        }
    }

    fn branches(&mut self, keyword: &str, condition: &Expr<'p>, then: &[Stmt<'p>], otherwise: &[Stmt<'p>]) {
        if let ("if", [assignment], []) = (keyword, then, otherwise)
            && let Some(selection) = self.selection(condition, assignment)
        {
            self.statements += 1;
            return self.write(&selection);
        }
        self.write(&format!("{keyword} ({}) {{", self.condition(condition)));
        self.block(then);
        match otherwise {
            [] => {}
            [Stmt { kind: StmtKind::If(condition, then, otherwise), .. }]
                if self.scopes.declared_at(self.statements).is_empty() =>
            {
                self.statements += 1;
                return self.branches("} else if", condition, then, otherwise);
            }
            _ => {
                self.write("} else {");
                self.block(otherwise);
            }
        }
        self.write("}");
    }

    fn defer(&mut self, kept: &Place<'p>, body: &[Stmt<'p>]) {
        let (kept, fault) = (self.place(kept), self.names.fresh("fault"));
        self.write(&format!("if ({kept}.is_clear()) try {{"));
        self.block(body);
        self.write(&format!("}} catch (const m::Fault& {fault}) {{"));
        self.write(&format!("    {kept}.keep({fault});"));
        self.write("}");
    }
}
