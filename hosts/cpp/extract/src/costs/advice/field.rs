//! A field that nothing changes, and that gets a deep copy of something that lasts.

use clang_sys::*;
use sysm_base::{Code as Kind, Diagnostic};

use crate::costs::advice::clue::{Clue, Findings};
use crate::costs::code::{Code, bare};
use crate::costs::copies::{Copy, Manner, Target};
use crate::costs::source::{Owner, is_lvalue};
use crate::costs::wording::declared_type;
use crate::notes::Weight;
use crate::tree::{CallForm, Cursor, Node};

pub(super) fn review<'c, 'u>(code: &Code<'c, 'u>, copies: &[Copy<'c, 'u>], found: &mut Findings) {
    let (function, is_deep) = (code.subject.cursor, |node: &Node<'u>| code.scales.weight(node.ty()) >= Weight::Deep);
    for &node in &code.nodes {
        if let Some(field) = field_named(node).filter(|_| is_deep(node) && !code.only_reads(node)) {
            found.traits.push(Clue::Changed.of(field));
        }
        let Some((callee, form)) = CallForm::of_direct_call(node).filter(|(it, _)| !it.is_in_system_header()) else {
            continue;
        };
        for (position, argument) in form.arguments.iter().enumerate().filter(|(_, it)| is_deep(it)) {
            found.traits.extend(is_fleeting(code, argument).then(|| Clue::GivenFleeting(position).of(callee)));
        }
    }
    for copy in copies.iter().filter(|copy| copy.manner == Manner::Direct && !function.is_copy()) {
        let (Target::Field(field), Some(source)) = (copy.target, copy.source) else { continue };
        let is_own_like = field_named(source) == Some(field);
        if !is_deep(source) || field.is_in_system_header() || (is_fleeting(code, source) && !is_own_like) {
            continue;
        }
        // A source that changes makes the field a snapshot.
        let fields =
            std::iter::successors(Some(source), |it| it.expressions().next().map(bare)).filter_map(field_named);
        let mut unless = Vec::from_iter(fields.take(1).chain([field]).map(|it| Clue::Changed.of(it)));
        if let Owner::Caller(parameter) = copy.origin.owner {
            let position = function.parameters().iter().position(|&it| it == parameter);
            unless.extend(position.filter(|_| copy.origin.is_whole).map(|it| Clue::GivenFleeting(it).of(function)));
        }
        let is_dear = code.scales.weight(copy.ty) == Weight::Tree || code.is_in_loop(copy.maker);
        let (name, ty) = (field.name(), declared_type(field));
        let message = format!("the field `{name}` gets a deep copy of this `{ty}`, and nothing changes it afterwards");
        let help =
            format!("make it a `const {ty}*` if the source outlives it, or else a `std::shared_ptr<const {ty}>`");
        let advice = Diagnostic::new(Kind::UnchangedField, copy.span, message).with_help(help);
        found.advise_if(advice, Vec::from_iter((!is_dear).then(|| Clue::Repeated.of(function))), unless);
    }
}

fn field_named<'u>(node: &Node<'u>) -> Option<Cursor<'u>> {
    (node.kind() == CXCursor_MemberRefExpr).then(|| node.referenced())?.filter(|it| it.kind() == CXCursor_FieldDecl)
}

/// Whether `source` is a temporary, or lies in a variable of the function's that changes or ends while copies last.
fn is_fleeting<'c, 'u>(code: &Code<'c, 'u>, source: &'c Node<'u>) -> bool {
    match code.origin(source).owner {
        Owner::Local(variable) => {
            let outermost = code.loops_around(source).last();
            let start = code.span_of(outermost.unwrap_or(source)).start;
            outermost.is_none_or(|it| code.declares(it, variable))
                || code.mentions(variable).any(|it| code.span_of(it).start >= start && !code.only_reads(it))
        }
        Owner::Global(variable) => !variable.ty().is_const(),
        owner => owner == Owner::Temporary || !is_lvalue(source),
    }
}
