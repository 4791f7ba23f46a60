//! `v.reserve(v.size() + n)` that runs again and again, which takes away a vector's doubling.

use clang_sys::*;
use sysm_base::{Code as Kind, Diagnostic, spell};

use crate::costs::advice::clue::{Clue, Findings};
use crate::costs::code::{Code, bare};
use crate::costs::source::Owner;
use crate::tree::{CallForm, Cursor, Node};

pub(super) fn review<'c, 'u>(code: &Code<'c, 'u>, found: &mut Findings) {
    for &call in &code.nodes {
        let Some((vector, form)) = method_call(call, "reserve") else { continue };
        let is_same = |other: &Node<'u>| code.are_spelled_alike(code.span_of(other), code.span_of(vector));
        let calls = |node: &Node<'u>, name| method_call(node, name).is_some_and(|(object, _)| is_same(object));
        let [room] = form.arguments[..] else { continue };
        let is_exact = terms(room).len() > 1 && terms(room).iter().filter(|it| calls(it, "size")).count() == 1;
        let is_vector = code.tree.is_named(vector.ty().pointee_or_self(), "std::vector");
        if !is_exact || !is_vector || !code.is_spelled_out(call) {
            continue;
        }
        // It is the same vector each time, which nothing empties, and whose room isn't looked at.
        let lasts_through = |around: &Node<'u>| {
            let resets =
                |it: &Node<'u>| ["capacity", "clear", "swap", "assign", "operator="].iter().any(|name| calls(it, name));
            let varies =
                |it: &Node<'u>| it.named().is_some_and(|named| !named.is_function() && code.declares(around, named));
            let is_indexed = vector.any(&|it| it.kind() == CXCursor_ArraySubscriptExpr || it.argument_count() > 1);
            !around.any(&resets) && !vector.any(&varies) && !is_indexed
        };
        let name = spell(&code.text.source, code.span_of(vector));
        let advice = |when: &str| {
            let message =
                format!("this reserves no spare room, so `{name}` may carry all its elements to a new buffer {when}");
            let help = "remove it, so that the vector doubles as it grows, or reserve the total once";
            Diagnostic::new(Kind::ExactReserve, code.span_of(call), message).with_help(help)
        };
        let is_member = matches!(code.origin(vector).owner, Owner::This(_) | Owner::Global(_) | Owner::Caller(_));
        if code.is_in_loop(call) && code.loops_around(call).any(lasts_through) {
            found.advise(advice("in each round of the loop"));
        } else if is_member && !code.subject.is_constructor() && code.subject.children.last().is_some_and(lasts_through)
        {
            let needs = vec![Clue::Repeated.of(code.subject.cursor)];
            found.advise_if(advice("in each call, and a loop calls this function"), needs, Vec::new());
        }
    }
}

fn method_call<'n, 'u>(node: &'n Node<'u>, name: &str) -> Option<(&'n Node<'u>, CallForm<'n, 'u>)> {
    node.callee().filter(|&it| Cursor::name(it) == name)?;
    let form = CallForm::of(node);
    Some((bare(form.object_node()?), form))
}

/// The terms of a sum.
fn terms<'n, 'u>(node: &'n Node<'u>) -> Vec<&'n Node<'u>> {
    let node = bare(node);
    let is_sum = node.kind() == CXCursor_BinaryOperator && node.binary_operator() == CXBinaryOperator_Add;
    if is_sum { node.children.iter().flat_map(terms).collect() } else { vec![node] }
}
