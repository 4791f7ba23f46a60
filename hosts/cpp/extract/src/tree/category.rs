//! Value categories, which libclang doesn't name.

use clang_sys::*;

use crate::tree::{Node, Type};

/// The expression that makes a temporary, which a reference would be bound to in place of `node`.
pub(crate) fn new_object<'n, 'u>(node: &'n Node<'u>) -> Option<&'n Node<'u>> {
    let may_be_elided = node.kind() == CXCursor_CallExpr && (is_copy_or_move(node) || node.referenced().is_none());
    let made = match node.expressions().next() {
        Some(source) if may_be_elided => source.unwrapped(),
        _ => node,
    };
    (is_prvalue(made, node.ty()) && !(made.kind() == CXCursor_CallExpr && is_copy_or_move(made))).then_some(made)
}

fn is_prvalue<'u>(node: &Node<'u>, ty: Type<'u>) -> bool {
    let gives_value = || node.referenced().is_some_and(|it| it.is_function() && !it.ty().result().is_reference());

    node.ty().remove_cvref() == ty.remove_cvref()
        && match node.kind() {
            CXCursor_CallExpr => gives_value(),
            CXCursor_InitListExpr => {
                node.expressions().count() != 1 || node.children[0].ty().remove_cvref() != ty.remove_cvref()
            }
            CXCursor_CXXFunctionalCastExpr => true,
            // An arm that is copied is a temporary either way, since the other arm is one.
            CXCursor_ConditionalOperator => {
                node.children[1..].iter().any(|arm| is_prvalue(arm.unwrapped(), ty) || is_copy_or_move(arm.unwrapped()))
            }
            _ => false,
        }
}

fn is_copy_or_move(node: &Node<'_>) -> bool {
    node.referenced().is_some_and(|callee| callee.is_function() && callee.is_copy_or_move())
}

/// Whether `node` may be an rvalue that names an object which lasts.
pub(crate) fn may_be_xvalue(node: &Node<'_>) -> bool {
    let node = node.unwrapped();
    match node.kind() {
        CXCursor_MemberRefExpr | CXCursor_ArraySubscriptExpr => {
            let is_whole = |it: &&Node<'_>| it.unwrapped().ty().is_class() || it.unwrapped().ty().element().is_some();
            node.expressions().filter(is_whole).any(may_be_xvalue)
        }
        CXCursor_DeclRefExpr | CXCursor_UnaryOperator => false,
        _ => node.referenced().filter(|it| it.is_function()).is_none_or(|it| it.ty().result().is_rvalue_reference()),
    }
}
