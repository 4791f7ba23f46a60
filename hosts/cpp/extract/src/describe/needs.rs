//! Uses that need a value by way of something else: a view, a base, or a plain pointer. These only raise alarms.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Hint, Need, Op, Path};
use sysm_models::Kind;

use crate::describe::{Describer, Value};
use crate::tree::{CallForm, Cursor, Node, Type};

impl<'u> Describer<'_, 'u> {
    /// `node` is given to a call, which reads what a view or a pointer to characters leads to.
    pub fn need_viewed_argument(&mut self, node: &Node<'u>) {
        if node.ty().remove_cvref().pointee().is_none_or(Type::is_byte) {
            self.need_viewed(node);
        }
    }

    /// A method is called on `object`. A view answers a few questions without its elements.
    pub fn need_viewed_object(&mut self, method: Option<Cursor<'u>>, object: Option<&Node<'u>>) {
        if let Some((method, object)) = method.zip(object).filter(|_| self.has_moves)
            && method.is_const_method()
            && !matches!(&*method.name(), "size" | "length" | "empty" | "data")
        {
            self.need_viewed(object);
        }
    }

    /// If `node` names a pointer or a view that always leads to one place, the text or the elements there are read.
    pub fn need_viewed(&mut self, node: &Node<'u>) {
        let (ty, types) = (node.ty().remove_cvref(), self.types);
        if !self.has_moves || !(ty.is_data_pointer() || types.is(ty, Kind::View)) {
            return;
        }
        let copied = Some(node.unwrapped()).filter(|copy| copy.referenced().is_some_and(Cursor::is_copy_constructor));
        let name = copied.and_then(|copy| copy.expressions().next()).unwrap_or(node).unwrapped();
        let variable = name.named().filter(|it| it.kind() == CXCursor_VarDecl);
        let Some((variable, at)) = variable.and_then(|it| Some((it, self.names.address_of(it)?))) else {
            return;
        };
        let Some(initialiser) = variable.initialiser().map(Node::new) else { return };
        let is_text = ty.pointee().is_some_and(Type::is_byte) || self.tree.is_named(ty, "std::basic_string_view");
        // Any other may lead to a part that a move only copies.
        let has_elements = |part: &Node<'u>| {
            part.is_expression() && [Kind::Container, Kind::Text].iter().any(|&kind| types.is(part.ty(), kind))
        };
        if (is_text || initialiser.any(&has_elements)) && !self.may_be_reassigned(variable) {
            let (span, viewed) = (self.span_of(name), self.load(at, self.span));
            self.push(Op::Hint(Hint::Viewed { at: viewed }), span);
        }
    }

    /// The smart pointer `value` is dereferenced, perhaps by a method of one of its bases.
    pub fn need_pointer(&mut self, value: Value, ty: Type<'u>, span: Span) {
        let Some(own) = value.at() else { return };
        let derived = self.facts.function().ops.iter().rev().find_map(|(op, _)| match *op {
            Op::Flow { into, from, path: Path::Inside } if into == own => Some(from),
            _ => None,
        });
        let at = derived.filter(|_| value.is_base).unwrap_or(own);
        self.push(Op::Read { at, need: Need::Certain(self.symbol(ty)) }, span);
    }

    /// Whether `call`, of the function `name`, only asks a wrapper of type `ty` whether it has a value, or which.
    pub fn only_asks_state(&self, call: &Node<'u>, name: &str, ty: Type<'u>) -> bool {
        self.types.is(ty, Kind::Wrapper)
            && match name {
                "operator==" | "operator!=" => call.expressions().any(|operand| self.is_null(operand)),
                "operator bool" | "has_value" | "index" | "valueless_by_exception" | "holds_alternative" => true,
                _ => false,
            }
    }

    /// Whether the result of `call` is kept, and may say that the callee has refused an rvalue.
    pub fn may_report_refusal(&self, call: &Node<'u>, callee: Option<Cursor<'u>>, result: Type<'u>) -> bool {
        let statement = self.facts.function().statements.last();
        if callee.is_some_and(Cursor::is_standard) || statement.is_some_and(|it| it.1 == self.span_of(call)) {
            return false;
        }
        // Most functions that give a pointer or a record have made it from their arguments, so only a body can tell.
        let has_body = callee.and_then(Cursor::definition).is_some();
        if result.is_pointer() || self.types.shape(result).is_smart_pointer() {
            return has_body;
        }
        let is_flag = |field: Cursor<'u>| matches!(field.ty().kind(), CXType_Bool | CXType_Enum);
        let has_flag = || has_body && result.fields().into_iter().any(is_flag);
        let name = result.declaration().map(|class| self.tree.qualified_name(class)).unwrap_or_default();
        let is_tested = || ["operator bool", "ok"].iter().any(|test| self.tree.declares(result, test));
        result.is_integer()
            || matches!(&*name, "std::optional" | "std::expected" | "std::error_code" | "std::error_condition")
            || (result.is_class() && (is_tested() || has_flag()))
    }

    /// The tree doesn't show the statement at `span`, which may refill each variable that it names.
    pub fn may_refill_named(&mut self, span: Span) {
        let is_named = |variable: &Cursor<'u>| self.has_word(span, &variable.name());
        let named = self.names.variables.iter().filter(|(variable, _)| is_named(variable)).map(|(_, value)| value);
        // A member may be named without `this`.
        let mut named = Vec::from_iter(named.chain(&self.names.this).filter_map(|value| value.at()));
        named.sort();
        named.into_iter().for_each(|at| self.push(Op::Hint(Hint::MayRefill { at }), span));
    }

    /// `node` is a stream that is read or written, perhaps as one of its bases.
    pub fn need_stream(&mut self, node: &Node<'u>) {
        let node = node.unwrapped();
        if self.has_moves && self.types.is(node.ty(), Kind::Stream) {
            self.need_named(node);
        }
    }

    /// `pointer` is dereferenced. If it is `p.get()`, the smart pointer must have a value.
    pub fn need_owner(&mut self, pointer: &Node<'u>) {
        if !self.has_moves {
            return;
        }
        self.need_viewed(pointer);
        let form = CallForm::of_call(pointer.unwrapped());
        let owner =
            form.filter(|form| form.callee.is_some_and(|it| it.name() == "get")).and_then(|form| form.object_node());
        if let Some(owner) = owner.filter(|owner| self.types.shape(owner.ty()).is_smart_pointer()) {
            self.need_named(owner.unwrapped());
        }
    }

    pub fn need_named(&mut self, node: &Node<'u>) {
        if let Some(at) = self.path(node) {
            self.push(Op::Read { at, need: Need::Certain(self.symbol(node.ty())) }, self.span_of(node));
        }
    }

    /// `capture` is made by moving an object. If the lambda only names some of its fields, only those are needed.
    pub fn need_captured_fields(
        &mut self,
        capture: Cursor<'u>,
        initialiser: &Node<'u>,
        lambda: &Node<'u>,
    ) -> Option<()> {
        if !self.has_moves {
            return None;
        }

        let cast = initialiser.unwrapped().expressions().next()?.unwrapped();
        let source = *CallForm::of_call(cast)?.arguments.first()?;
        let used = self.fields_named(capture, lambda)?;
        let (whole, span) = (self.path(source)?, self.span_of(source));
        if !self.tree.is_described(source.ty()) {
            return None;
        }
        let used =
            Vec::from_iter(used.into_iter().map(|field| (self.field(whole, field, span), self.symbol(field.ty()))));
        used.into_iter().for_each(|(at, ty)| self.push(Op::Read { at, need: Need::Certain(ty) }, span));
        self.push(Op::Hint(Hint::MayRefillFields { at: whole }), span);
        Some(())
    }
}
