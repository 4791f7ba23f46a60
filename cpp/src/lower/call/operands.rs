//! The operands of a call, and the order that they run in.

use sysm_calculus::Span;

use super::form::{self, Form};
use super::{Argument, Call};
use crate::clang::{Cursor, Node, Type};
use crate::context::Callee;
use crate::lower::copy::Sink;
use crate::lower::memory::Value;
use crate::lower::{Input, Lowering};
use crate::types::Family;

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn arguments(&mut self, form: &Form<'c, 'u>, span: Span) -> Vec<Argument<'c, 'u>> {
        let parameters = form.parameters();
        let object = form.object.map(|object| {
            let node = object.node();
            let class = form.callee.and_then(Cursor::parent).map(Cursor::ty);
            // A method of a base class is called on the whole object.
            let ty = node
                .map(|node| node.unwrapped().ty())
                .map(|ty| ty.pointee().unwrap_or(ty))
                .or(class)
                .unwrap_or(self.function.ty());
            (Input::This, node, ty, None, true, !form.callee.is_some_and(Cursor::is_const_method))
        });
        let others = form.arguments.iter().enumerate().map(|(index, &node)| {
            let parameter = parameters.get(index).copied();
            let referent = parameter.and_then(Type::referent);
            let by_reference = referent.is_some() || (form.callee.is_none() && parameters.is_empty());
            (
                Input::Parameter(index),
                Some(node),
                node.ty(),
                parameter,
                by_reference,
                by_reference && !referent.is_some_and(Type::is_const),
            )
        });
        let argument =
            |(input, node, ty, parameter, by_reference, is_mutable): (_, Option<&'c Node<'u>>, _, _, _, _)| {
                let span = node.map_or(span, |node| self.span_of(node));
                Argument {
                    input,
                    node,
                    span,
                    ty,
                    parameter,
                    by_reference,
                    is_mutable,
                    sink: None,
                    value: Value::default(),
                }
            };
        object.into_iter().chain(others).map(argument).collect()
    }

    pub(super) fn operands(&mut self, call: &mut Call<'c, 'u>, form: &Form<'c, 'u>) {
        let is_modern = self.context.standard >= 17;
        let (span, callee) = (call.span, call.callee);
        let mut order: Vec<usize> = (0..call.arguments.len()).collect();
        let is_assignment = form.is_operator
            && call.name.ends_with('=')
            && !["==", "!=", "<=", ">="].contains(&&call.name["operator".len()..]);
        if is_assignment {
            order.reverse();
        }
        let is_ordered = form.is_operator
            && (is_assignment || ["<<", ">>", "[]", ",", "&&", "||"].contains(&&call.name["operator".len()..]));
        let is_braced =
            call.is_construction() && self.text.within(span).last().is_some_and(|last| self.text.of(last) == "}");
        let mut lower = |this: &mut Self, index: usize| {
            let argument = &mut call.arguments[index];
            argument.value = match (argument.input, argument.node, argument.sink) {
                (Input::This, _, _) if let Some(form::Object::Of(member)) = form.object => this.object_of(member),
                (_, Some(node), Some(sink)) => this.copy_source(node, sink),
                (Input::Parameter(index), Some(node), None) if !argument.by_reference => {
                    let value = this.evaluate_into(node, this.lending(callee, index, node.ty()));
                    this.mention(&value, argument.span);
                    Value::pointing_to(value.to)
                }
                (_, Some(node), None) => this.operand(node),
                (_, None, _) => Value::default(),
            };
        };
        // Since C++17, what is called is evaluated before any argument.
        if is_modern && matches!(form.object, Some(form::Object::Of(_))) {
            lower(self, order.remove(0));
        }
        let count = order.len() + usize::from(form.function.is_some());
        let is_undefined = !(is_braced || (is_ordered && is_modern));
        let mut function = Value::default();
        self.unsequenced(count, is_undefined, |this, turn| match (order.get(turn), form.function) {
            (Some(&index), _) => lower(this, index),
            (None, Some(node)) => function = this.evaluate(node),
            (None, None) => {}
        });
        // What is called through a pointer or in a generic lambda may be an object with state of its own.
        if let Some(node) = form.function {
            let (input, ty, span) = (Input::EnclosingThis, node.ty(), self.span_of(node));
            call.arguments.push(Argument {
                input,
                node: Some(node),
                span,
                ty,
                parameter: None,
                by_reference: true,
                is_mutable: true,
                sink: None,
                value: function,
            });
        }
    }

    fn lending(&self, callee: Option<Cursor<'u>>, index: usize, ty: Type<'u>) -> Sink {
        let callee = callee.filter(|callee| {
            self.context.types.shape(ty).family == Family::Shared && !callee.is_virtual() && !callee.is_standard()
        });
        match callee.map(|callee| self.context.callee(callee)) {
            Some(Callee::Seen(summary)) if summary.only_dereferenced.contains(&index) => Sink::Lent,
            _ => Sink::Other,
        }
    }
}
