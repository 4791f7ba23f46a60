//! Where GCC would give `-Wdangling-reference`, which clang lacks and sysm can't ask GCC about.
//!
//! GCC warns of a reference that is initialised by a call which returns a reference and binds another to a temporary,
//! whatever the function does. Of a method it only looks at the object. This follows `do_warn_dangling_reference` in
//! GCC 13, without the exceptions for some types that later releases added.

use clang_sys::*;
use sysm_models::Kind;

use crate::tree::{CallForm, ClangDiagnostic, Cursor, Family, Node, Tree, Type, Types, refers};

/// Whether a build with these flags for clang goes on after that warning.
pub(crate) fn tolerates_dangling(flags: &[String]) -> bool {
    flags.iter().any(|flag| matches!(&**flag, "-Wno-dangling-reference" | "-Wno-error=dangling-reference"))
}

/// One warning for each temporary, so that one which GCC in fact forgives can't hide a new one.
pub(crate) fn dangling_references(tree: &Tree<'_>) -> Vec<ClangDiagnostic> {
    let mut warnings = Vec::new();
    for &binding in &tree.index.reference_bindings {
        let range = || binding.children().into_iter().rev().nth(1);
        let Some(value) = (if binding.is_declaration() { binding.initialiser() } else { range() }) else {
            continue;
        };
        let (at, mut takers) = (value.start(), Vec::new());
        find_takers(&tree.types, &Node::new(value), &mut takers);
        warnings.extend(takers.into_iter().map(|(callee, position)| ClangDiagnostic {
            at,
            notes: Vec::new(),
            text: format!("[-Wdangling-reference:{}:{position}]", callee.name().replace(' ', "")),
            is_error: false,
            is_from_preprocessor: false,
        }));
    }
    warnings
}

/// Adds each function that `value` may be the result of, with the position of each temporary that it takes.
fn find_takers<'u>(types: &Types<'u>, value: &Node<'u>, takers: &mut Vec<(Cursor<'u>, usize)>) {
    let value = value.unwrapped();
    let Some((callee, form)) = CallForm::of_direct_call(value) else {
        return alternatives(value).into_iter().for_each(|part| find_takers(types, part, takers));
    };
    let is_dereference = form.object.is_some() && callee.name() == "operator*";
    if is_dereference || !refers(callee.ty().result()) {
        return;
    }
    let mut take = |position, operand: &Node<'u>| {
        if is_temporary(operand) { takers.push((callee, position)) } else { find_takers(types, operand, takers) }
    };
    if matches!(callee.kind(), CXCursor_CXXMethod | CXCursor_ConversionFunction) && !callee.is_static_method() {
        // An explicit object may be laid out as the first argument.
        let object = form.object.map_or(form.arguments.first().copied(), |object| object.node());
        return object.filter(|object| !object.ty().is_pointer()).into_iter().for_each(|object| take(0, object));
    }
    for (position, (operand, parameter)) in form.arguments.iter().zip(callee.parameters()).enumerate() {
        match parameter.initialiser().filter(|_| operand.is_default_argument()) {
            _ if !is_passed_by_address(types, parameter.ty()) => {}
            Some(default) => take(position, &Node::new(default)),
            None => take(position, operand),
        }
    }
}

/// GCC has by then made a reference of each parameter whose copy or destructor isn't trivial.
fn is_passed_by_address<'u>(types: &Types<'u>, ty: Type<'u>) -> bool {
    let is_trivial = |&part: &Type<'u>| {
        let shape = types.shape(part);
        part.is_pod()
            || match shape.family {
                Family::Modelled(kind) => matches!(kind, Kind::Plain | Kind::View | Kind::Wrapper),
                Family::Unknown => false,
                _ => !shape.has_destructor && !shape.has_user_copy_or_move && !shape.is_polymorphic,
            }
    };
    ty.is_reference() || (ty.is_class() && !types.traits(ty).direct_parts.iter().all(is_trivial))
}

/// The operands that `value` may be the very same object as.
fn alternatives<'n, 'u>(value: &'n Node<'u>) -> Vec<&'n Node<'u>> {
    let operands = value.expressions();
    match value.kind() {
        CXCursor_ConditionalOperator => operands.skip(1).collect(),
        CXCursor_BinaryOperator if value.binary_operator() == CXBinaryOperator_Comma => operands.skip(1).collect(),
        CXCursor_UnaryOperator if value.unary_operator() == CXUnaryOperator_Deref => {
            let is_address = |operand: &&Node<'u>| operand.unary_operator() == CXUnaryOperator_AddrOf;
            operands.map(Node::unwrapped).filter(is_address).flat_map(Node::expressions).collect()
        }
        CXCursor_InitListExpr if operands.clone().count() != 1 => Vec::new(),
        CXCursor_InitListExpr
        | CXCursor_CStyleCastExpr
        | CXCursor_CXXFunctionalCastExpr
        | CXCursor_CXXStaticCastExpr
        | CXCursor_CXXConstCastExpr
        | CXCursor_CXXReinterpretCastExpr => {
            operands.rev().take(1).filter(|operand| operand.ty().is_class() && value.ty().is_class()).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a reference to `value` is one to a temporary, or to a part of one. libclang names no value category.
fn is_temporary(value: &Node<'_>) -> bool {
    if let Some(inner) = value.wrapped() {
        let converts = value.ty().remove_cvref() != inner.ty().remove_cvref() && !value.ty().is_class();
        return converts || is_temporary(inner);
    }
    let parts = alternatives(value);
    if !parts.is_empty() {
        let makes_one =
            value.kind() == CXCursor_InitListExpr && value.ty().remove_cvref() != parts[0].ty().remove_cvref();
        return makes_one || parts.into_iter().any(is_temporary);
    }
    let (named, first) = (value.referenced(), value.expressions().next());
    match value.kind() {
        CXCursor_DeclRefExpr => named.is_none_or(|named| named.kind() == CXCursor_EnumConstantDecl),
        CXCursor_MemberRefExpr => named.is_none_or(|member| match member.kind() {
            CXCursor_FieldDecl if member.is_bit_field() => true,
            CXCursor_FieldDecl if !member.ty().is_reference() => {
                first.is_some_and(|object| !object.ty().is_pointer() && is_temporary(object))
            }
            kind => kind == CXCursor_EnumConstantDecl,
        }),
        CXCursor_CallExpr => value.callee().is_none_or(|callee| !callee.ty().result().is_reference()),
        CXCursor_ArraySubscriptExpr => {
            first.map(Node::unwrapped).is_some_and(|array| array.ty().element().is_some() && is_temporary(array))
        }
        CXCursor_UnaryOperator => {
            !matches!(value.unary_operator(), CXUnaryOperator_Deref | CXUnaryOperator_PreInc | CXUnaryOperator_PreDec)
        }
        CXCursor_BinaryOperator => value.binary_operator() != CXBinaryOperator_Assign,
        CXCursor_StringLiteral | CXCursor_CompoundAssignOperator | CXCursor_CXXDynamicCastExpr => false,
        _ => true,
    }
}
