//! The operands of a call: the order that they run in, and how each is passed.

use sysm_base::Span;
use sysm_facts::{Object, Pointer};
use sysm_models::{Operand as Named, Reach};

use super::operands::{Call, Operand};
use crate::body::{FIRST_PARAMETER, Origin};
use crate::describe::{Describer, Destination, Value};
use crate::eligible::{Recipient, Sink};
use crate::tree::{CallForm, Cursor, Node, Receiver, Type, new_object};

impl<'u> Describer<'_, 'u> {
    /// Describes the operands, and puts them in `call`. `made` is where its result is made, if that is an object.
    pub fn operands<'n>(&mut self, call: &mut Call<'n, 'u>, form: &CallForm<'n, 'u>, made: Option<Destination>) {
        let (span, parameters) = (call.span, form.parameters());
        let blank =
            |node: Option<&'n Node<'u>>, ty| Operand::new(node, node.map_or(span, |node| self.span_of(node)), ty);
        call.object = match made {
            Some(made) if call.is_construction() => {
                Some(Operand { value: Value::new_object(made.at), at: Some(made.at), ..blank(None, call.node.ty()) })
            }
            _ => form.object.zip(form.object_type()).map(|(object, class)| blank(object.node(), class)),
        };
        let typed = form.arguments.iter().enumerate().map(|(at, &it)| (it, *parameters.get(at).unwrap_or(&it.ty())));
        call.arguments =
            typed.map(|(node, ty)| blank(Some(node).filter(|node| !node.is_default_argument()), ty)).collect();
        if let Some(callee) = call.callee.filter(|_| self.sites.are_wanted) {
            let (holder, sink) = (call.holder().remove_cvref(), made.map_or(Sink::Other, |made| made.sink));
            let recipient = Recipient { callee, model: call.model, form, parameters: call.parameters(), holder, sink };
            let sinks = self.context.eligibility.sinks(&recipient);
            call.arguments.iter_mut().zip(sinks).for_each(|(it, sink)| it.sink = sink);
        }
        // `None` stands for the object, or for what is called.
        let head = (form.object.is_some() || form.function.is_some()).then_some(None);
        let mut order = Vec::from_iter(head.into_iter().chain((0..call.arguments.len()).map(Some)));
        let operator = if form.is_operator { call.name.trim_start_matches("operator") } else { "" };
        let is_assignment = operator.ends_with('=') && !["==", "!=", "<=", ">="].contains(&operator);
        if is_assignment {
            order.reverse();
        }
        let is_cpp17 = self.tree.standard >= 17;
        let is_ordered = is_cpp17 && (is_assignment || ["<<", ">>", "[]", ",", "&&", "||"].contains(&operator));
        let is_braced = call.is_construction() && self.ends_in_brace(span);
        // Since C++17, what is called is evaluated before any argument.
        if is_cpp17 && matches!(form.object, Some(Receiver::Of(_))) {
            self.operand_of(call, form, order.remove(0));
        }
        self.unsequenced(order.len(), !is_braced && !is_ordered, |this, turn| this.operand_of(call, form, order[turn]));
    }

    fn operand_of<'n>(&mut self, call: &mut Call<'n, 'u>, form: &CallForm<'n, 'u>, position: Option<usize>) {
        let span = call.span;
        let Some(position) = position else {
            match (form.object, &mut call.object, form.function) {
                (Some(object), Some(operand), _) => {
                    operand.value = self.object_value(object);
                    operand.at = Some(self.address(operand.value, operand.parameter, operand.span));
                    self.need_viewed_object(call.callee, operand.node);
                }
                // Through a pointer to a member, what is called lies in the object.
                (.., Some(function)) => {
                    let value = self.operand(function);
                    let at = if function.ty().refers_to_function() { None } else { value.at() };
                    self.rvalue(value, function.ty(), span);
                    call.object =
                        at.map(|at| Operand { value, at: Some(at), ..Operand::new(None, span, function.ty()) });
                }
                _ => {}
            }
            return;
        };
        let is_library = call.model.is_some() || call.is(Cursor::is_standard);
        let wraps =
            |it: &sysm_models::Term| it.reach == Reach::Address && !matches!(it.operand, Named::This | Named::New);
        let may_wrap = call.model.is_none_or(|model| model.sources().any(wraps));
        let declared = if call.model.is_none() { call.callee } else { None };
        let operand = &mut call.arguments[position];
        match operand.node {
            Some(node) => {
                if operand.parameter.is_rvalue_reference() && is_library {
                    self.pending.consumed.entry(node.unwrapped()).or_insert(may_wrap);
                }
                self.need_viewed_argument(node);
                let first_site = self.site_count();
                (operand.value, operand.at) = self.pass(node, operand.parameter);
                let made = operand.at.and_then(|at| self.temporary_of(Value::new_object(at)));
                if call.model.is_none() && operand.parameter.is_class() {
                    operand.covers = self.lend(node, made);
                }
                if self.may_change(call, position) {
                    let origin = match made {
                        Some(object) if call.arguments[position].parameter.is_class() => {
                            self.origin_of_value(call, position, object, first_site)
                        }
                        _ => self.origin_of_reference(call, position),
                    };
                    call.origins.push((FIRST_PARAMETER + position, origin));
                }
            }
            None => {
                let parameter = declared.and_then(|callee| callee.parameters().get(position).copied());
                operand.at = parameter.and_then(|parameter| self.default_argument(parameter, operand.parameter, span));
                let value = parameter.and_then(Cursor::initialiser).map(Node::new);
                if self.may_change(call, position) && value.is_some_and(|value| new_object(value.unwrapped()).is_some())
                {
                    call.origins.push((FIRST_PARAMETER + position, Origin::New { by: Vec::new() }));
                }
            }
        }
    }

    /// If the argument `made` is a copy of a share that the function owns, it keeps the pointee alive during the call.
    fn lend(&mut self, node: &Node<'u>, made: Option<Object>) -> Option<Pointer> {
        let (_, source) = self.pending.copy.filter(|&(copy, _)| std::ptr::eq(copy, node.unwrapped()))?;
        let owner = source.owner?;
        if !self.types.traits(node.ty()).shares {
            return None;
        }
        self.lifetimes.temporaries.iter_mut().rfind(|each| each.temporary == made)?.copy_of = Some(owner);
        self.lifetimes.lent.push(owner);
        // The variable's other fields aren't needed during the call either.
        self.lifetimes.scope.iter().find(|in_scope| in_scope.owner == Some(owner)).map(|in_scope| in_scope.at)
    }

    /// Describes an argument for a parameter of type `ty`. The value is only given for a reference.
    fn pass(&mut self, node: &Node<'u>, ty: Type<'u>) -> (Value, Option<Pointer>) {
        let span = self.span_of(node);
        if let Some(referent) = ty.referent() {
            let value = self.operand(node);
            (value, Some(self.address(value, referent, span)))
        } else if ty.is_class() {
            let at = self.temporary(ty, span);
            self.initialise(at, ty, node, Sink::Passed);
            (Value::default(), Some(at))
        } else {
            self.note_trivial_copy(node.unwrapped());
            (Value::default(), self.scalar(node))
        }
    }

    /// The tree shows a default argument only where it is declared.
    pub fn default_argument(&mut self, parameter: Cursor<'u>, ty: Type<'u>, span: Span) -> Option<Pointer> {
        let Some(value) = parameter.initialiser() else {
            self.change_anything(span);
            return Some(self.world);
        };
        let was_wanted = std::mem::take(&mut self.sites.are_wanted);
        let (_, at) = self.pass(&Node::new(value), ty);
        self.sites.are_wanted = was_wanted;
        at
    }
}
