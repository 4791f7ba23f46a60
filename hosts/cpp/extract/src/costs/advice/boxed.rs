//! A function that returns a copy in a smart pointer or an optional, though its callers only read it.

use clang_sys::*;
use sysm_base::{Code as Kind, Diagnostic};
use sysm_models::Kind::{Guard, Shared, Unique};

use crate::costs::advice::clue::{Clue, Findings};
use crate::costs::code::{Code, bare};
use crate::costs::copies::{Copy, Target};
use crate::costs::wording::function_name;
use crate::notes::Weight;
use crate::tree::{CallForm, Cursor, Node, Type};

pub(super) fn review<'c, 'u>(code: &Code<'c, 'u>, copies: &[Copy<'c, 'u>], found: &mut Findings) {
    let function = code.subject.cursor;
    let is_recursion = |node: &Node<'u>| node.callee().is_some_and(|it| it.canonical() == function.canonical());
    for &call in &code.nodes {
        let Some(callee) = call.callee().filter(|&it| !it.is_in_system_header() && boxed_by(code, it).is_some()) else {
            continue;
        };
        if !(is_recursion(call) && code.user_of(call).is_some_and(|(_, user)| user.kind() == CXCursor_ReturnStmt)) {
            found.traits.push(if code.only_looks_into(call) { Clue::Read } else { Clue::Kept }.of(callee));
        }
    }
    let Some(boxed) = boxed_by(code, function).filter(|_| !function.is_virtual()) else { return };
    // A copy that is made under a lock is the caller's only safe view.
    if code.nodes.iter().any(|it| it.kind() == CXCursor_VarDecl && code.types.is(it.ty(), Guard)) {
        return;
    }
    let is_returned = |copy: &&Copy<'c, 'u>| copy.target == Target::Result && copy.ty == boxed;
    let returned = Vec::from_iter(copies.iter().filter(is_returned).filter(|it| it.origin.owner.outlives_call()));
    let needs_no_box = |value: &Node<'u>| {
        let is_empty = |form: CallForm<'_, 'u>| {
            form.callee.is_some_and(Cursor::is_constructor) && form.arguments.iter().all(|it| is_null(code, it.ty()))
        };
        returned.iter().any(|copy| code.span_of(value).covers(copy.span))
            || is_recursion(value)
            || CallForm::of_call(value).is_some_and(is_empty)
    };
    let mut results = code.nodes.iter().filter(|it| it.kind() == CXCursor_ReturnStmt).flat_map(|it| &it.children);
    let Some(copy) = returned.first().filter(|_| results.all(|it| needs_no_box(bare(it)))) else { return };
    let (name, ty) = (function_name(function), code.copied_type(copy));
    let message =
        format!("{name} returns a copy of this `{ty}`, which outlives the call, and its callers only read it");
    let help = format!("return a `const {ty}*`, if the original stays as it is while they do");
    let advice = Diagnostic::new(Kind::BoxedCopy, copy.span, message).with_help(help);
    found.advise_if(advice, vec![Clue::Read.of(function)], vec![Clue::Kept.of(function)]);
}

/// The type in the smart pointer or the optional that `function` returns, if a copy of that allocates.
fn boxed_by<'u>(code: &Code<'_, 'u>, function: Cursor<'u>) -> Option<Type<'u>> {
    let result = Some(function.ty().result()).filter(|result| result.is_class())?;
    let is_box = code.types.is_any(result, &[Shared, Unique])
        || ["std::optional", "boost::optional"].iter().any(|name| code.tree.is_named(result, name));
    let boxed = result.template_arguments().first()?.remove_cvref();
    (is_box && code.scales.weight(boxed) >= Weight::Flat).then_some(boxed)
}

fn is_null<'u>(code: &Code<'_, 'u>, ty: Type<'u>) -> bool {
    ty.kind() == CXType_NullPtr || ["std::nullopt_t", "boost::none_t"].iter().any(|name| code.tree.is_named(ty, name))
}
