//! How many values a container, an `optional` or a smart pointer holds. This only dismisses alarms.

use clang_sys::*;
use sysm_base::flow::{Comparison, Fact, Scalar, Term};
use sysm_facts::{Hint, Op};
use sysm_models::Kind;

use crate::describe::Describer;
use crate::tree::{CallForm, Cursor, Node, Type};

/// The methods after which a container has an element.
#[rustfmt::skip]
const ADDING: &[&str] = &[
    "push", "push_back", "push_front", "emplace", "emplace_back", "emplace_front", "emplace_hint", "insert",
    "insert_or_assign", "try_emplace",
];
const MAKING: &[&str] = &["make_unique", "make_shared", "allocate_shared", "make_optional"];

impl<'u> Describer<'_, 'u> {
    /// Whether an object of this type is either null or holds one value.
    fn may_be_null(&self, ty: Type<'u>) -> bool {
        let shape = self.types.shape(ty);
        shape.is_smart_pointer() || shape.is(Kind::Erased) || self.tree.is_named(ty, "std::optional")
    }

    fn has_count(&self, ty: Type<'u>) -> bool {
        let shape = self.types.shape(ty);
        let is_adaptor = ["std::queue", "std::stack", "std::priority_queue"].map(|it| self.tree.is_named(ty, it));
        self.may_be_null(ty) || shape.is_any(&[Kind::Container, Kind::Text]) || is_adaptor.contains(&true)
    }

    /// The name of the library's method that `call` calls on an object with a count, and that object.
    fn method_of<'n>(&self, call: &'n Node<'u>) -> Option<(String, &'n Node<'u>, CallForm<'n, 'u>)> {
        let (callee, form) = CallForm::of_direct_call(call).filter(|(callee, _)| callee.is_standard())?;
        let object = form.object_node()?.unwrapped();
        self.has_count(object.ty()).then(|| (callee.name(), object, form))
    }

    /// The object whose count `node` stands for.
    pub fn counted_by<'n>(&self, node: &'n Node<'u>) -> Option<&'n Node<'u>> {
        if self.may_be_null(node.ty()) {
            return Some(node);
        }
        let (callee, form) = CallForm::of_direct_call(node).filter(|(callee, _)| callee.is_standard())?;
        let object = form.object_node().or(form.arguments.first().copied())?.unwrapped();
        let is_count = match &*callee.name() {
            "get" => self.types.shape(object.ty()).is_smart_pointer(),
            name => matches!(name, "size" | "ssize" | "length" | "has_value" | "operator bool"),
        };
        (is_count && self.has_count(object.ty())).then_some(object)
    }

    /// `node` as a number, if it is a call of `empty`.
    pub fn emptiness(&mut self, node: &Node<'u>) -> Option<Term> {
        let (_, object, _) = self.method_of(node).filter(|(name, ..)| name == "empty")?;
        let (count, span) = (self.count_of(object)?, self.span_of(node));
        let (is_empty, [has_some, done]) = (self.hidden_number(span), [(); 2].map(|()| self.facts.label()));
        self.branch_on(Some((Term::Scalar(count), Comparison::Equal)), None, has_some);
        self.set_number(is_empty, Some(Term::Constant(1)), span);
        self.facts.jump(done);
        self.facts.place(has_some);
        self.set_number(is_empty, Some(Term::Constant(0)), span);
        self.facts.place(done);
        Some(Term::Scalar(is_empty.0))
    }

    /// `call` has returned, and may have filled or emptied its object.
    pub fn note_count(&mut self, call: &Node<'u>) -> Option<()> {
        let (name, object, form) = if self.has_moves { self.method_of(call)? } else { return None };
        let is_map = self.types.shape(object.ty()).is_map();
        let is_filled = match (&*name, &form.arguments[..]) {
            ("clear" | "reset", _) if form.arity() == 0 => false,
            ("reset" | "operator=", [value]) => self.fills(object.ty(), value)?,
            ("operator[]", _) if is_map => true,
            _ => ADDING.contains(&&*name).then_some(true)?,
        };
        let count = self.count_of(object)?;
        self.set_count(count, is_filled);
        Some(())
    }

    /// `variable`, which is of a class, has been initialised.
    pub fn define_count(&mut self, variable: Cursor<'u>, initialiser: &Node<'u>) -> Option<()> {
        let is_filled =
            if self.has_count(variable.ty()) { self.fills(variable.ty(), initialiser)? } else { return None };
        let count = self.number_of_variable(variable, true)?;
        self.set_count(count, is_filled);
        Some(())
    }

    fn set_count(&mut self, count: Scalar, is_filled: bool) {
        let value = if is_filled { Term::Scalar(count).plus(1) } else { Term::Constant(0) };
        self.push(Op::Hint(Hint::Hoped(Box::new(Fact::Becomes(count, value)))), self.span);
    }

    /// Whether an object of type `ty` holds something once it is made from `value`, if that is known.
    fn fills(&self, ty: Type<'u>, value: &Node<'u>) -> Option<bool> {
        let (value, is_optional) = (value.unwrapped(), self.tree.is_named(ty, "std::optional"));
        let call = CallForm::of_direct_call(value).filter(|(callee, _)| callee.is_standard());
        match (value.kind(), call) {
            _ if self.is_null(value) => Some(false),
            (_, Some((callee, form))) if callee.is_constructor() && self.has_count(value.ty()) => match form.arity() {
                0 if is_optional == self.may_be_null(value.ty()) || !is_optional => {
                    (!self.tree.is_named(ty, "std::array")).then_some(false)
                }
                1 if self.may_be_null(value.ty()) => self.fills(ty, form.arguments[0]),
                _ => is_optional.then_some(true),
            },
            (_, Some((callee, _))) if MAKING.contains(&&*callee.name()) => Some(true),
            (CXCursor_StringLiteral, _) if !is_optional => Some(!value.name().ends_with("\"\"")),
            (CXCursor_CXXNewExpr | CXCursor_LambdaExpr, _) => Some(true),
            _ => (is_optional && !self.may_be_null(value.ty()) && !value.ty().is_void()).then_some(true),
        }
    }

    /// Whether `node` is `nullptr` or `std::nullopt`.
    pub fn is_null(&self, node: &Node<'u>) -> bool {
        node.ty().remove_cvref().kind() == CXType_NullPtr || self.tree.is_named(node.ty(), "std::nullopt_t")
    }
}
