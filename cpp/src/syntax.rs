//! What the form of an expression shows, without lowering it.

use clang_sys::*;

use crate::clang::{Cursor, Node};

/// The library's methods and functions that only give access, even to an object that isn't const.
pub(crate) const ACCESSORS: &[&str] = &[
    "begin",
    "end",
    "rbegin",
    "rend",
    "front",
    "back",
    "at",
    "data",
    "find",
    "lower_bound",
    "upper_bound",
    "equal_range",
    "top",
    "value",
    "get",
    "operator*",
    "operator->",
    "operator[]",
];

/// Whether evaluating `node` writes nothing and runs none of the program's functions.
pub(crate) fn only_reads(node: &Node<'_>) -> bool {
    !node.any(&|part| !step_only_reads(part, false))
}

/// Whether `node` gives the same value until something is written, taking const methods at their word.
pub(crate) fn is_repeatable(node: &Node<'_>) -> bool {
    !node.any(&|part| !step_only_reads(part, true))
}

fn step_only_reads(node: &Node<'_>, trusts_const: bool) -> bool {
    match node.kind() {
        CXCursor_CallExpr => node.referenced().is_some_and(|callee| {
            (callee.is_standard() && is_harmless(callee)) || (trusts_const && callee.is_const_method())
        }),
        CXCursor_BinaryOperator => node.binary_operator() != CXBinaryOperator_Assign,
        CXCursor_UnaryOperator => !(CXUnaryOperator_PostInc..=CXUnaryOperator_PreDec).contains(&node.unary_operator()),
        CXCursor_CompoundAssignOperator | CXCursor_CXXNewExpr | CXCursor_CXXDeleteExpr | CXCursor_StmtExpr => false,
        _ => true,
    }
}

fn is_harmless(function: Cursor<'_>) -> bool {
    let name = function.name();
    let writes_argument = function.ty().parameters().iter().any(|parameter| {
        parameter.pointee().is_some_and(|pointee| !pointee.is_const())
            && (!parameter.is_rvalue_reference() || function.is_move_constructor())
    });
    let is_named_well = match function.kind() {
        CXCursor_Constructor => true,
        CXCursor_FunctionDecl => name.starts_with("operator") || matches!(&*name, "to_string" | "min" | "max"),
        _ => (function.is_const_method() && name != "operator()") || (ACCESSORS.contains(&&*name) && name != "get"),
    };
    is_named_well && !writes_argument
}

/// Whether `node` names an object, or a pointer to one, that no temporary owns.
pub(crate) fn outlasts_statement(node: &Node<'_>) -> bool {
    let node = node.unwrapped();
    match node.kind() {
        CXCursor_DeclRefExpr | CXCursor_CXXThisExpr => true,
        CXCursor_MemberRefExpr => node.children.iter().all(outlasts_statement),
        CXCursor_UnaryOperator => {
            node.unary_operator() == CXUnaryOperator_Deref && node.children.iter().all(outlasts_statement)
        }
        CXCursor_ArraySubscriptExpr => starts_lasting(node),
        CXCursor_CallExpr => node.referenced().is_some_and(|callee| {
            let result = callee.ty().result();
            let is_accessor = callee.is_standard() && ACCESSORS.contains(&&*callee.name());
            let is_getter = !callee.is_standard() && node.children.len() == 1 && node.argument_count() == 0;
            (result.is_pointer() || result.kind() == CXType_LValueReference)
                && callee.kind() == CXCursor_CXXMethod
                && (is_accessor || is_getter)
                && starts_lasting(node)
        }),
        _ => false,
    }
}

/// The object lasts, and the other operands leave no temporary whose end could change it.
fn starts_lasting(access: &Node<'_>) -> bool {
    let is_function = |part: &&Node<'_>| {
        part.unwrapped().kind() == CXCursor_DeclRefExpr
            && part.unwrapped().referenced().is_some_and(Cursor::is_function)
    };
    let mut operands = access.children.iter().filter(|part| !is_function(part));
    operands.next().is_some_and(outlasts_statement) && operands.all(only_reads)
}
