//! Which function objects a call runs, and how often. A lambda that moves from a capture can run only once.
//! This only raises alarms.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Hint, Invoker, Op, Passing, Pointer};
use sysm_models::{Calls, Kind};

use super::operands::Call;
use crate::body::FIRST_PARAMETER;
use crate::describe::{Describer, HeldLambda};
use crate::tree::{CallForm, Capture, Cursor, Family, Mode, Node};

impl<'u> Describer<'_, 'u> {
    pub fn note_invocations(&mut self, call: &Call<'_, 'u>) -> Option<()> {
        if let Some(object) = call.object.and_then(|object| self.function_object(object.node?))
            && call.name == "operator()"
        {
            self.invoke(object, Invoker::Once, call.span, false);
        }
        let objects = (0..).zip(&call.arguments).filter_map(|(at, it)| Some((at, self.function_object(it.node?)?)));
        let objects: Vec<(u16, &Node<'u>)> = objects.collect();
        for &(position, object) in &objects {
            let slot = FIRST_PARAMETER as u16 + position;
            let invoker = match call.model {
                None => Invoker::Callee(self.context.callee(call.callee?, call.is_virtual), slot),
                Some(model) if model.calls != Some(Calls::Now) => continue,
                Some(_) if position > 0 && self.is_algorithm(call) => Invoker::Often,
                Some(_) if position == 0 && call.name == "invoke" => Invoker::Once,
                Some(_) => continue,
            };
            // Another function object might refill a variable between two calls of this one.
            self.invoke(object, invoker, call.span, objects.len() == 1 && invoker != Invoker::Once);
        }
        Some(())
    }

    /// Whether it is a free function that starts with a range.
    fn is_algorithm(&self, call: &Call<'_, 'u>) -> bool {
        let shape = self.types.shape(call.arguments[0].parameter);
        let is_plain = matches!(shape.family, Family::Pointer | Family::Array);
        call.object.is_none() && (is_plain || shape.is_any(&[Kind::View, Kind::Container, Kind::Text]))
    }

    /// The lambda or the name that `node` gives, through any copies, casts and wrappings in a `std::function`.
    fn function_object<'n>(&self, node: &'n Node<'u>) -> Option<&'n Node<'u>> {
        let (node, shape) = (node.unwrapped(), self.types.shape(node.ty()));
        match node.kind() {
            _ if shape.family != Family::Closure && !shape.is(Kind::Erased) => None,
            CXCursor_LambdaExpr | CXCursor_DeclRefExpr => Some(node),
            CXCursor_CXXFunctionalCastExpr => self.function_object(node.expressions().next_back()?),
            _ => {
                let form = CallForm::of_call(node).filter(|form| form.arity() == 1 && form.function.is_none())?;
                let passes_it_on = |it: Cursor<'u>| it.is_constructor() || matches!(&*it.name(), "move" | "forward");
                if form.callee.is_none_or(passes_it_on) { self.function_object(form.arguments[0]) } else { None }
            }
        }
    }

    /// `variable` has been initialised, perhaps with a lambda.
    pub fn hold_lambda(&mut self, variable: Cursor<'u>, initialiser: &Node<'u>) {
        let Some(lambda) = self.function_object(initialiser).filter(|it| it.kind() == CXCursor_LambdaExpr) else {
            return;
        };
        if !self.may_be_reassigned(variable) {
            let copies = self.stand_ins(lambda.cursor);
            self.conditions.lambdas.insert(variable, HeldLambda { lambda: lambda.cursor, copies });
        }
    }

    /// A name for each capture by copy, which leads to no object.
    fn stand_ins(&mut self, lambda: Cursor<'u>) -> Vec<Option<Pointer>> {
        let closure = self.tree.closure_of(lambda);
        let stand_in = |capture: &Capture<'u>| {
            let name = capture.variable.name();
            self.move_within(lambda, &name).filter(|_| capture.mode == Mode::Copy).map(|span| {
                let at = self.facts.pointer();
                self.push(Op::Hint(Hint::Bound { at, name }), span);
                at
            })
        };
        closure.captures.iter().map(stand_in).collect()
    }

    /// `invoker` runs `object`. A direct call says by itself what happens to the variables that are captured by
    /// reference, so those count only `with_references`.
    fn invoke(&mut self, object: &Node<'u>, invoker: Invoker, span: Span, with_references: bool) -> Option<()> {
        let variable = object.named();
        if let Some(parameter) = variable.filter(|variable| variable.kind() == CXCursor_ParmDecl) {
            let at = self.names.address_of(parameter)?;
            self.push(Op::Hint(Hint::Invokes { at, invoker }), span);
            return Some(());
        }
        let held = match variable {
            _ if !self.has_moves => return None,
            Some(variable) => Some(self.conditions.lambdas.get(&variable)?.clone()),
            None => None,
        };
        let lambda = held.as_ref().map_or(object.cursor, |held| held.lambda);
        let operator = *self.tree.call_operators(lambda.ty()).first()?;
        // A callee may run a copy of the closure.
        let copies = match held {
            Some(held) if invoker == Invoker::Once => held.copies,
            _ => self.stand_ins(lambda),
        };
        let references = self.names.captured.get(&lambda.ty()).filter(|_| with_references).cloned().unwrap_or_default();
        let mut arguments: Vec<Option<Argument>> =
            vec![None; FIRST_PARAMETER + operator.argument_count() + usize::from(operator.ty().is_variadic())];
        for (index, capture) in self.tree.closure_of(lambda).captures.iter().enumerate() {
            let at = copies[index].or(references.get(index).copied().flatten());
            arguments.push(at.zip(self.move_within(lambda, &capture.variable.name())).map(|(at, moved)| {
                let mut argument = self.passed(at, Passing::Mutable, capture.variable.ty());
                let name = Some(if invoker == Invoker::Once { span } else { moved });
                (argument.name, argument.cast) = (name, name);
                argument
            }));
        }
        if arguments.iter().any(Option::is_some) {
            let call = Box::new(sysm_facts::Call::new(self.context.callee(operator, false), arguments));
            self.push(Op::Hint(Hint::Runs { call, invoker }), span);
        }
        Some(())
    }
}
