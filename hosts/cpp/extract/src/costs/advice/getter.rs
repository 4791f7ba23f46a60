//! A getter whose result is copied, though its object is about to end.

use clang_sys::*;
use sysm_base::{Code as Kind, Diagnostic};
use sysm_models::Kind::Text;

use crate::costs::advice::clue::{Clue, Findings};
use crate::costs::code::{Code, bare};
use crate::costs::copies::{Copy, Manner};
use crate::costs::source::Owner;
use crate::costs::wording::declared_type;
use crate::notes::Weight;
use crate::tree::{CallForm, Cursor, Node};

pub(super) fn review<'c, 'u>(code: &Code<'c, 'u>, copies: &[Copy<'c, 'u>], found: &mut Findings) {
    if is_getter(code.subject) {
        found.traits.push(Clue::Getter.of(code.subject.cursor));
    }
    let is_whole =
        |copy: &&Copy<'c, 'u>| matches!(copy.manner, Manner::Direct | Manner::Converted(_) | Manner::Argument(_));
    let copied = copies.iter().filter(is_whole).filter_map(|copy| copy.source);
    for call in copied.chain(code.nodes.iter().filter_map(|node| extended_text(code, node))) {
        let Some((getter, form)) = CallForm::of_direct_call(call) else { continue };
        let Some(object) = form.object_node().map(bare).filter(|_| may_be_getter(getter)) else { continue };
        let is_worth_it = code.scales.weight(call.ty()) >= Weight::Flat
            && code.scales.immovable(call.ty()).is_none()
            && !code.types.has_own_destructor(object.ty())
            && code.exit_around(call).is_none_or(|exit| exit.kind() != CXCursor_CXXThrowExpr);
        if !is_worth_it || !code.is_spelled_out(call) || !is_dying(code, object, call) {
            continue;
        }
        let needs = match getter.definition() {
            Some(definition) if !is_getter(&Node::new(definition)) => continue,
            Some(_) => Vec::new(),
            None => vec![Clue::Getter.of(getter)],
        };
        let (name, ty) = (getter.name(), declared_type(call.cursor));
        let (whose, then) = match object.named().map(Cursor::name) {
            Some(it) => (format!("`{it}`, which isn't used again"), format!(", and call it on `std::move({it})`")),
            None => ("a temporary".into(), String::new()),
        };
        let message = format!("the result of `{name}` is copied from a field of {whose}");
        let help = format!("mark the getter `const&`, add the overload `{ty} {name}() &&` to move the field{then}");
        found.advise_if(
            Diagnostic::new(Kind::CopyingGetter, code.span_of(call), message).with_help(help),
            needs,
            Vec::new(),
        );
    }
}

fn may_be_getter(method: Cursor<'_>) -> bool {
    method.kind() == CXCursor_CXXMethod
        && method.is_const_method()
        && method.ty().result().is_const_reference()
        && method.argument_count() == 0
        && !(method.is_virtual() || method.is_operator() || method.is_in_system_header())
}

/// Whether the method only returns a reference to a field that it could move from.
fn is_getter(method: &Node<'_>) -> bool {
    let returned = || match &method.children.last()?.children[..] {
        [only] if only.kind() == CXCursor_ReturnStmt => Some(bare(only.children.first()?)),
        _ => None,
    };
    let is_own_field = |node: &Node<'_>| {
        let is_movable = |it: Cursor<'_>| it.kind() == CXCursor_FieldDecl && it.ty().is_class() && !it.ty().is_const();
        node.referenced().is_some_and(is_movable)
            && node.expressions().all(|it| bare(it).kind() == CXCursor_CXXThisExpr)
    };
    may_be_getter(method.cursor) && returned().is_some_and(is_own_field)
}

/// The left operand of a concatenation, whose buffer the result would take over if it were an rvalue.
fn extended_text<'c, 'u>(code: &Code<'c, 'u>, node: &'c Node<'u>) -> Option<&'c Node<'u>> {
    let callee = node.callee().filter(|it| code.types.is(node.ty(), Text) && it.name() == "operator+")?;
    let takes_no_rvalue = callee.ty().parameters().iter().all(|it| !it.is_rvalue_reference());
    CallForm::of(node).arguments.first().filter(|_| takes_no_rvalue).map(|left| bare(left))
}

/// Whether nothing can use `object` after `call`.
fn is_dying<'c, 'u>(code: &Code<'c, 'u>, object: &'c Node<'u>, call: &'c Node<'u>) -> bool {
    let statement = code.full_expression(call);
    // Each other mention is to call a method or name a field, in a statement that keeps no pointer.
    let is_fleeting = |mention: &'c Node<'u>| {
        let keeps = |it: &Node<'u>| it.kind() == CXCursor_VarDecl && code.is_indirect(it.ty());
        code.user_of(mention).is_some_and(|(_, user)| user.kind() == CXCursor_MemberRefExpr)
            && !code.ancestors(mention).any(keeps)
            && (std::ptr::eq(mention, object) || !code.span_of(statement).covers(code.span_of(mention)))
    };
    let origin = code.origin(object);
    origin.is_whole
        && object.ty().is_class()
        && !object.ty().is_const()
        && match origin.owner {
            Owner::Temporary => object.named().is_none(),
            Owner::Local(variable) => {
                object.named() == Some(variable)
                    && code.later_use(variable, call).is_none()
                    && code.mentions(variable).all(is_fleeting)
            }
            _ => false,
        }
}
