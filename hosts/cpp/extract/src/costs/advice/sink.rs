//! A parameter that is dear to move, and is taken by value only to be moved on.

use clang_sys::*;
use sysm_base::{Code as Kind, Diagnostic};

use crate::costs::advice::clue::{Clue, Findings};
use crate::costs::code::{Code, bare};
use crate::costs::wording::{declared_type, function_name};
use crate::tree::{CallForm, Cursor, Type};

/// A smaller object's move is a few instructions.
const LARGE: u32 = 64;

pub(super) fn review(code: &Code<'_, '_>, found: &mut Findings) {
    for &call in &code.nodes {
        let Some(callee) = call.callee().filter(|it| !it.is_in_system_header()) else { continue };
        let form = CallForm::of(call);
        for (position, (argument, ty)) in form.arguments.iter().zip(form.parameters()).enumerate() {
            // A new object is made in the parameter's place, and so is moved only once.
            if is_dear_to_move(code, ty) && bare(argument).callee().is_some_and(Cursor::is_copy_or_move) {
                let traits = if code.is_in_loop(call) { &mut found.traits } else { &mut found.if_repeated };
                traits.push(Clue::GivenObject(position).of(callee));
            }
        }
    }
    let function = code.subject.cursor;
    // Each further parameter would double the overloads.
    let values = Vec::from_iter(
        function
            .parameters()
            .into_iter()
            .enumerate()
            .filter(|(_, it)| it.ty().is_non_pod_class() && it.ty().is_class()),
    );
    let [(position, parameter)] = values[..] else { return };
    if !is_dear_to_move(code, parameter.ty())
        || function.is_virtual()
        || function.is_copy()
        || !code.is_spelled_out(&parameter)
    {
        return;
    }
    let [only] = Vec::from_iter(code.mentions(parameter))[..] else { return };
    let Some((_, cast)) = code.user_of(only).filter(|(_, it)| code.is_std_move(code.span_of(it))) else { return };
    let is_taken = code
        .user_of(cast)
        .and_then(|(_, user)| user.callee())
        .is_some_and(|it| it.is_move() || it.is_in_system_header());
    if is_taken && cast.kind() == CXCursor_CallExpr {
        let (name, ty) = (parameter.name(), declared_type(parameter));
        let message = format!(
            "`{name}` is only moved on, so each call in a loop pays for one more move and destructor of `{ty}`"
        );
        let help = format!("overload {} for `const {ty}&` and for `{ty}&&`", function_name(function));
        let advice = Diagnostic::new(Kind::ExtraMove, code.name_of(parameter), message).with_help(help);
        found.advise_if(advice, vec![Clue::GivenObject(position).of(function)], Vec::new());
    }
}

/// A variant's move and its destructor each have to find its alternative.
fn is_dear_to_move<'u>(code: &Code<'_, 'u>, ty: Type<'u>) -> bool {
    ty.is_class()
        && code.scales.costs(ty)
        && !code.types.traits(ty).direct_parts.iter().any(|&it| code.types.is(it, sysm_models::Kind::Unique))
        && (ty.size() >= Some(LARGE) || code.tree.is_named(ty, "std::variant"))
}
