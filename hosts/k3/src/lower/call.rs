//! Globals, members, and the application of functions.

use std::rc::Rc;

use sysm_base::Code;
use sysm_k3_syntax::tree::{self, Declaration, DeclarationKind, Expr, ExprKind, Name};

use super::builder::{Attempt, Builder, Global, Job};
use super::value::{self, FunctionKind, Scope, Value};
use crate::code::*;
use crate::declarations::has_property;
use crate::files::error;
use crate::site::SiteKind;
use crate::types::{Member, Type, Types, infer_instance};

/// How deep members and functions that take functions may be inlined in each other.
const DEEPEST_INLINING: usize = 100;

/// A function that calls itself with ever larger types would have no end of them.
const MOST_INSTANCES: usize = 200;

/// How many arguments a function's body takes before it does anything.
pub(super) fn arity(body: &Expr) -> usize {
    if let ExprKind::Lambda(_, inner) = &body.kind { 1 + arity(inner) } else { 0 }
}

/// The first `count` parameters of a function, and what it then gives.
pub(super) fn uncurried(mut ty: &Type, count: usize) -> (Vec<&Type>, &Type) {
    let mut parameters = Vec::new();
    while let Type::Function(parameter, result) = ty
        && parameters.len() < count
    {
        parameters.push(&**parameter);
        ty = result;
    }
    (parameters, ty)
}

fn declared_arity(ty: &tree::Type) -> usize {
    if let tree::TypeKind::Function(_, result) = &ty.kind { 1 + declared_arity(result) } else { 0 }
}

impl<'p> Builder<'p> {
    /// The global `name`, where it is used as a `ty`.
    pub fn global(&mut self, name: &str, ty: &Type, user: Option<&Scope<'p>>) -> Attempt<Value<'p>> {
        let declaration = &self.context.declarations.globals[name];
        let (name, is_shipped) = (&*declaration.name.text, self.context.declarations.is_shipped(declaration.at));
        let DeclarationKind::Global(variables, declared, body) = &declaration.kind else {
            return Ok(Value::of(Term::literal(self.function(declaration, &Type::Unknown)), ty));
        };
        let function = |kind, arity| Ok(Value::function(kind, arity, ty.clone(), self.at));
        match body {
            Some(body) if arity(body) > 0 && !declared.is_mutable => {
                let (parameters, result) = uncurried(ty, arity(body));
                let is_first_order = !parameters.into_iter().chain([result]).any(Type::has_function);
                let is_recursive =
                    user.is_some_and(|user| user.inlined.iter().any(|(each, _)| std::ptr::eq(*each, body)));
                if is_recursive || is_first_order && !is_shipped {
                    if self.functions.get(name).is_some_and(|types| types.len() > MOST_INSTANCES) {
                        return self.unsupported(format!("using `{name}` as more than {MOST_INSTANCES} types"));
                    }
                    let kind = FunctionKind::Compiled(self.function(declaration, ty), ty.clone());
                    return Ok(Value::function(kind, arity(body), ty.clone(), self.at));
                }
                let mut scope = self.enter((variables, declared, body), None, ty, user)?;
                scope.is_in_place = is_shipped && has_property(&declaration.properties, "InPlace");
                self.lower(body, &scope)
            }
            None if matches!(ty, Type::Function(..)) && !declared.is_mutable => match name.strip_prefix("__") {
                Some(primitive) if is_shipped && !name.contains("Loader") => {
                    function(FunctionKind::Primitive(primitive), declared_arity(declared))
                }
                _ if name.contains("Loader") => {
                    function(FunctionKind::Loader(name, ty.clone()), uncurried(ty, usize::MAX).0.len())
                }
                _ => self.unsupported(format!("`{name}`, which has no body in K3,")),
            },
            _ if !variables.is_empty() => self.unsupported(format!("`{name}`, a polymorphic value,")),
            _ => {
                let Global { variable, ty } = self.global_variable(declaration);
                Ok(Value::of(variable, &ty))
            }
        }
    }

    /// Calls a global of the library.
    pub fn call_library(&mut self, name: &str, argument: Value<'p>, result: &Type) -> Attempt<Term> {
        let function = self.global(name, &Type::function(argument.ty().clone(), result.clone()), None)?;
        let value = self.apply(function, argument, result)?;
        self.term(value, result)
    }

    pub fn global_variable(&mut self, declaration: &'p Declaration) -> Global {
        let name = &*declaration.name.text;
        if !self.globals.contains_key(name) {
            let ty = crate::types::infer_declaration(self.context, declaration).1;
            let role = if has_property(&declaration.properties, "Pinned") { Role::Pinned } else { Role::Global };
            let variable = self.variable(name, role, &ty);
            self.globals.insert(name, Global { variable, ty });
            self.jobs.push(Job::Initialiser(declaration));
        }
        self.globals[name].clone()
    }

    /// The function of System M for a trigger, a sink, or a global function as a `ty`.
    pub fn function(&mut self, declaration: &'p Declaration, ty: &Type) -> FunctionId {
        let next = self.unit.functions.len();
        let id = *self.functions.entry(&declaration.name.text).or_default().entry(format!("{ty:?}")).or_insert(next);
        if id == next {
            let name = format!("{}_fn{id}", declaration.name.text.replace('\'', ""));
            self.unit.functions.push(Function { name, at: Some(declaration.name.at), ..Function::default() });
            self.jobs.push(Job::Function(id, declaration, ty.clone()));
        }
        id
    }

    /// The scope of the body of a global or a member, as a `ty`.
    pub fn enter(
        &mut self,
        (variables, declared, body): (&[Name], &tree::Type, &'p Expr),
        member: Option<(&Member, &Type)>,
        ty: &Type,
        user: Option<&Scope<'p>>,
    ) -> Attempt<Scope<'p>> {
        let receiver = member.map_or(Type::Unknown, |(_, receiver)| receiver.clone());
        let infer = || Rc::new(infer_instance(self.context, (variables, declared, Some(body)), member, ty).0);
        let types: Rc<Types> =
            self.instances.entry((body, format!("{receiver:?} {ty:?}"))).or_insert_with(infer).clone();
        let is_shipped = self.context.declarations.is_shipped(body.at);
        if let Some(first) = types.errors.first() {
            let message = format!("this can't be used as a `{ty}`, since its body has an error: {}", first.message);
            return Err(error(Code::Type, self.at, message).with_related(first.span, "in its body"));
        }
        let mut inlined = user.map_or(Vec::new(), |user| user.inlined.clone());
        if member.is_some() && inlined.contains(&(body, receiver.clone())) {
            return self.unsupported("a member that calls itself");
        }
        if inlined.len() == DEEPEST_INLINING {
            return self.unsupported(format!("inlining past the limit of {DEEPEST_INLINING} calls"));
        }
        inlined.push((body, receiver));
        Ok(Scope { caller: is_shipped.then_some(self.at), inlined, ..Scope::new(types) })
    }

    /// A member of the collection at `place`, where it is used as a `ty`.
    pub fn member(
        &mut self,
        place: Place,
        receiver: &Type,
        name: &str,
        ty: &Type,
        user: Option<&Scope<'p>>,
    ) -> Attempt<Value<'p>> {
        let member = &self.context.members(receiver)?.all[name];
        match &member.body {
            _ if member.is_state() => Ok(Value::of(place.field(name), &self.state_type(member, receiver))),
            Some(body) if member.is_lifted => {
                let scope = self.enter((&[], &member.ty, body), Some((member, receiver)), ty, user)?;
                self.lower(body, &Scope { receiver: Some((Place { site: None, ..place }, receiver.clone())), ..scope })
            }
            None if name.starts_with("__") && self.context.declarations.is_shipped(member.name.at) => {
                let kind = FunctionKind::Storage(member, place, receiver.clone());
                Ok(Value::function(kind, declared_arity(&member.ty), ty.clone(), self.at))
            }
            None => self.unsupported(format!("`{name}` of `@{}`, which has no body in K3,", member.annotation)),
            Some(_) => self.unsupported(format!("`{name}`, a member that isn't `lifted`,")),
        }
    }

    pub fn state_type(&self, member: &Member, receiver: &Type) -> Type {
        infer_instance(self.context, (&[], &member.ty, None), Some((member, receiver)), &Type::Unknown).1
    }

    pub fn application(&mut self, expr: &'p Expr, scope: &Scope<'p>) -> Attempt<Value<'p>> {
        let (head, applications) = expr.spine();
        let mut function = self.lower(head, scope)?;
        for (application, argument) in applications {
            function = self.pin(function);
            let value = match &function {
                Value::Function(callee, _) if callee.changes_arguments() => self.changeable(argument, scope)?,
                _ => self.site(argument, scope, SiteKind::Argument)?,
            };
            function = self.give(function, value, &scope.types.of(application), scope.caller.is_none())?;
        }
        Ok(function)
    }

    /// Applies `function` on behalf of the library.
    pub fn apply(&mut self, function: Value<'p>, argument: Value<'p>, result: &Type) -> Attempt<Value<'p>> {
        self.give(function, argument, result, false)
    }

    /// Unless the argument `is_site`, the parameter is one.
    fn give(&mut self, function: Value<'p>, argument: Value<'p>, result: &Type, is_site: bool) -> Attempt<Value<'p>> {
        let (takes, gives) = function.ty().signature();
        let is_in_place = matches!(&function, Value::Function(callee, _) if callee.changes_arguments());
        let is_filled = is_in_place && matches!(takes, Type::Collection(..));
        let (argument, gives) = (if is_filled { argument } else { self.convert(argument, takes)? }, gives.clone());
        let value = match function {
            Value::Function(function, _) => match &function.kind {
                FunctionKind::Lambda(lambda, scope) => self.inline(lambda, scope, argument, is_site)?,
                _ if function.arguments.len() + 1 < function.arity => {
                    let argument = if function.changes_arguments() { argument } else { self.pin(argument) };
                    let arguments = function.arguments.iter().cloned().chain([argument]).collect();
                    Value::Function(Rc::new(value::Function { arguments, ..(*function).clone() }), gives)
                }
                _ => {
                    let outer = std::mem::replace(&mut self.at, function.at);
                    let value = self.complete(&function, argument, &gives)?;
                    self.at = outer;
                    value
                }
            },
            Value::Data(closure, ty @ Type::Function(..)) => {
                let (closure, argument) = (self.store(closure, &ty), self.term(argument, ty.signature().0)?);
                self.call(Callee::Held(closure.into()), vec![argument], &gives)
            }
            _ => Value::of(Term::unit(), &Type::Unknown),
        };
        self.convert(value, result)
    }

    fn inline(
        &mut self,
        lambda: &'p Expr,
        scope: &Scope<'p>,
        argument: Value<'p>,
        is_site: bool,
    ) -> Attempt<Value<'p>> {
        let ExprKind::Lambda(name, body) = &lambda.kind else { unreachable!("only a lambda is inlined") };
        let argument = match argument {
            Value::Function(function, ty) => {
                Value::Function(Rc::new(value::Function { is_argument: true, ..(*function).clone() }), ty)
            }
            _ if is_site || &*name.text == "_" => argument,
            _ => self.mark(argument, SiteKind::Binding, name.at, true),
        };
        let parameter = if scope.is_in_place { argument } else { self.bind(name, argument, false)? };
        // The parameters of a curried function belong to one function.
        let depth = scope.depth + usize::from(!scope.is_curried);
        let is_curried = matches!(body.kind, ExprKind::Lambda(..));
        let inner = Scope { depth, is_curried, is_in_place: scope.is_in_place && is_curried, ..scope.clone() };
        let value = self.lower(body, &inner.with(&name.text, parameter, false))?;
        self.convert(value, scope.types.of(lambda).signature().1)
    }

    /// Applies a function that isn't a lambda to its last argument.
    fn complete(&mut self, function: &value::Function<'p>, last: Value<'p>, result: &Type) -> Attempt<Value<'p>> {
        let arguments = Vec::from_iter(function.arguments.iter().cloned().chain([last]));
        match &function.kind {
            FunctionKind::Compiled(id, ty) => {
                let given = arguments.into_iter().zip(uncurried(ty, function.arity).0);
                let terms = given.map(|(argument, ty)| self.term(argument, ty)).collect::<Attempt<_>>()?;
                Ok(self.call(Callee::Function(*id), terms, result))
            }
            FunctionKind::Primitive(name) => self.primitive(name, arguments, result),
            FunctionKind::Storage(member, place, ty) => self.storage(&member.name.text, place, ty, arguments),
            FunctionKind::Loader(name, declared) => self.load(name, declared, arguments),
            FunctionKind::Lambda(..) => unreachable!("a lambda is inlined"),
        }
    }

    pub fn call(&mut self, callee: Callee, arguments: Vec<Term>, ty: &Type) -> Value<'p> {
        let result = self.temporary(ty);
        self.push(StatementKind::Call(result, callee, arguments));
        Value::of(result, ty)
    }

    fn primitive(&mut self, name: &str, arguments: Vec<Value<'p>>, result: &Type) -> Attempt<Value<'p>> {
        let first = arguments[0].clone();
        let (ty, last) = (first.ty().clone(), arguments[arguments.len() - 1].clone());
        let term = match name {
            "while" => {
                let (body, ()) = self.nested(|this| {
                    let holds = this.apply(first, Value::unit(), &Type::Bool)?;
                    let holds = this.term(holds, &Type::Bool)?;
                    this.when(this.operator("!", [holds]), |this| Ok(this.push(StatementKind::Break)))?;
                    this.run(last, Value::unit())
                })?;
                self.push(StatementKind::Loop(body));
                Term::unit()
            }
            "count" => {
                let count = self.term(first, &Type::Int)?;
                let body = |this: &mut Self, index| this.run(last, Value::of(index, &Type::Int));
                self.repeat(self.builtin("range", [count]), &Type::Int, body)?;
                Term::unit()
            }
            "fail" => return self.term(first, &Type::String).and_then(|message| self.fail(message, result)),
            "show" | "json" => self.term(first, &ty).and_then(|term| self.show(term, &ty, name == "json"))?,
            "hash" => self.term(first, &ty).and_then(|term| self.hash(term, &ty))?,
            _ => {
                let given = arguments.into_iter().filter(|argument| !argument.ty().is_unit());
                let terms = given.map(|argument| self.term(argument, &Type::Unknown)).collect::<Attempt<_>>()?;
                let call = Term::Builtin(name.into(), terms, self.at);
                if sysm_calculus::library::has(name) { call } else { self.store(call, result).into() }
            }
        };
        Ok(Value::of(term, result))
    }

    /// Applies `function` for its effects.
    pub fn run(&mut self, function: Value<'p>, argument: Value<'p>) -> Attempt<()> {
        self.apply(function, argument, &Type::Unknown).map(|value| self.discard(value))
    }
}
