//! Expressions that can be evaluated once instead of twice, since both times they give the same object.

use clang_sys::*;
use sysm_models::Kind;

use crate::tree::{Body, CallForm, Cursor, Node, has_user_body};

/// The methods of the library's values that only find a part, or measure the whole.
const ACCESSORS: &[&str] =
    &["operator[]", "operator*", "operator->", "at", "value", "front", "back", "top", "get", "size", "length", "empty"];

/// Whether `node` is a variable, or a field of one or of `*this`. No code can make that another object.
pub(crate) fn is_fixed_place(node: &Node<'_>) -> bool {
    let node = node.unwrapped();
    let is_fixed = |base: &Node<'_>| {
        base.unwrapped().kind() == CXCursor_CXXThisExpr || (!base.ty().is_pointer() && is_fixed_place(base))
    };
    match (node.kind(), node.referenced().map(Cursor::kind)) {
        (CXCursor_DeclRefExpr, Some(CXCursor_VarDecl | CXCursor_ParmDecl | CXCursor_UnexposedDecl)) => true,
        (CXCursor_MemberRefExpr, Some(CXCursor_FieldDecl)) => node.expressions().all(is_fixed),
        _ => false,
    }
}

/// Whether `node` is `*this`.
pub(crate) fn is_this_object(node: &Node<'_>) -> bool {
    let node = node.unwrapped();
    node.unary_operator() == CXUnaryOperator_Deref
        && node.children.iter().all(|it| it.unwrapped().kind() == CXCursor_CXXThisExpr)
}

pub(crate) fn is_literal(node: &Node<'_>) -> bool {
    matches!(node.unwrapped().kind(), CXCursor_IntegerLiteral..=CXCursor_CharacterLiteral | CXCursor_CXXBoolLiteralExpr)
}

impl<'u> Body<'_, 'u> {
    /// Whether evaluating `node` again at once gives the same, and does nothing more. A map may gain a key the first time.
    pub fn is_repeatable(&self, node: &Node<'u>) -> bool {
        !node.any(&|part| {
            let is_plain = match part.kind() {
                CXCursor_DeclRefExpr | CXCursor_MemberRefExpr | CXCursor_CXXThisExpr | CXCursor_ArraySubscriptExpr => {
                    true
                }
                CXCursor_UnaryOperator => {
                    matches!(part.unary_operator(), CXUnaryOperator_Deref..=CXUnaryOperator_LNot)
                }
                CXCursor_BinaryOperator => part.binary_operator() < CXBinaryOperator_Assign,
                CXCursor_CallExpr => self.is_access(part),
                _ => part.wrapped().is_some() || part.is_default_argument() || is_literal(part),
            };
            !is_plain || part.ty().is_volatile()
        })
    }

    /// Whether `call` is of an accessor, or makes a string of a literal, and runs none of the program's code.
    pub fn is_access(&self, call: &Node<'u>) -> bool {
        use Kind::{Container, Shared, Text, Unique, View, Wrapper};
        let Some((callee, form)) = CallForm::of_direct_call(call).filter(|(callee, _)| callee.is_standard()) else {
            return false;
        };
        if callee.is_constructor() {
            return self.types.is(call.ty(), Text) && form.arity() == 1 && is_literal(form.arguments[0]);
        }
        let is_value = |ty| self.types.is_any(ty, &[Text, Container, Wrapper, View, Unique, Shared]);
        ACCESSORS.contains(&&*callee.name())
            && form.object_type().is_some_and(is_value)
            && self.tree.model_of_call(&form).is_some()
            && !form.arguments.iter().any(|argument| self.mentions_map(argument))
            && !self.runs_written_code(callee)
    }

    /// Whether the library's `function` may call one whose body the program has written.
    pub fn runs_written_code(&self, function: Cursor<'u>) -> bool {
        self.tree.callbacks(function).iter().any(|&it| !it.is_function() || has_user_body(it))
    }

    /// Whether `node` could tell if a map has gained a key yet.
    pub fn mentions_map(&self, node: &Node<'u>) -> bool {
        node.any(&|part| part.ty().is_class() && self.types.shape(part.ty()).is_map())
    }

    /// Whether two expressions are one repeatable one, which each build and each instantiation spells alike.
    pub fn are_one_place(&self, one: &Node<'u>, other: &Node<'u>) -> bool {
        self.are_spelled_alike(self.span_of(one), self.span_of(other))
            && one.unwrapped().ty().remove_cvref() == other.unwrapped().ty().remove_cvref()
            && self.is_repeatable(one)
            && self.are_alike(one, other)
    }

    fn are_alike(&self, one: &Node<'u>, other: &Node<'u>) -> bool {
        let (one, other) = (one.unwrapped(), other.unwrapped());
        let is_written = |node: &Node<'u>| node.is_default_argument() || self.is_spelled_out(node);
        (one.kind(), one.referenced(), one.children.len()) == (other.kind(), other.referenced(), other.children.len())
            && is_written(one)
            && is_written(other)
            && one.children.iter().zip(&other.children).all(|(one, other)| self.are_alike(one, other))
    }
}
