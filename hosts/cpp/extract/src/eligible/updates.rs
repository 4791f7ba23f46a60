//! Strings that are assigned a changed copy of themselves, and the left operands of `+` that could be moved.

use clang_sys::*;
use sysm_base::{Edit, Reason};
use sysm_facts::Symbol;

use crate::body::Rewrite;
use crate::eligible::{Candidate, Sites, hold_back};
use crate::spell::rewrites;
use crate::tree::{CallForm, Cursor, Node, Tree, Unread, is_fixed_place, is_literal, new_object};

/// An assignment whose edit gives the same result, provided that `value` changes none of `unchanged`.
pub(crate) struct Update<'n, 'u> {
    pub candidate: Candidate<'u>,
    pub unchanged: Vec<&'n Node<'u>>,
}

/// The trait of a unit that may read the message of a `std::out_of_range`.
pub(crate) fn reads_error_text() -> Symbol {
    Symbol::named("reads the text of an error")
}

/// Whether a call reads that message.
pub(crate) fn is_error_text<'u>(tree: &Tree<'u>, callee: Cursor<'u>) -> bool {
    matches!(&*tree.qualified_name(callee), "std::exception::what" | "std::logic_error::what")
}

impl<'u> Sites<'_, 'u> {
    /// The two sides of `node`, if it is `target = value` of one class, and written out.
    pub fn assignment<'n>(&self, node: &'n Node<'u>) -> Option<[&'n Node<'u>; 2]> {
        let (_, form) = CallForm::of_direct_call(node).filter(|(it, form)| form.is_operator && it.is_copy_or_move())?;
        let (target, &[value]) = (form.object_node()?, &form.arguments[..]) else { return None };
        let is_plain = target.unwrapped().ty() == value.unwrapped().ty().remove_cvref()
            && self.is_spelled_out(node)
            && !self.varies_between_builds(self.span_of(node));
        is_plain.then_some([target, value])
    }

    /// The edit of `whole`, which is `target = value` of strings.
    pub fn update<'n>(&self, whole: &Node<'u>, [target, value]: [&'n Node<'u>; 2]) -> Option<Update<'n, 'u>> {
        let is_target = |node: &Node<'u>| self.are_one_place(target, node);
        let (text, place, mut unchanged) = (&self.text, self.span_of(target), Vec::new());
        let (summands, mut may_throw, mut shifts_by_one) = (self.summands(value), false, false);
        let (edits, operands): (Vec<Edit>, Vec<&Node<'u>>) = match summands[..] {
            [first, next, ref rest @ ..] if is_target(first) => {
                // The others are joined first, so the target is read later, and `next` perhaps too.
                if !rest.iter().all(|it| self.tree.only_reads(it, false)) {
                    let is_own = is_literal(next) || (next.ty().is_class() && new_object(next.unwrapped()).is_some());
                    unchanged.extend([target].into_iter().chain((!is_own).then_some(next)));
                }
                let can_be_joined = rest.first().is_none_or(|second| next.ty().is_class() || second.ty().is_class());
                let edits = rewrites::append_edits(text, place, self.span_of(next)).filter(|_| can_be_joined)?;
                (edits, summands[1..].into())
            }
            [_, .., last] if is_target(last) => {
                let [prefix, _] = self.joined(value)?;
                shifts_by_one =
                    prefix.unwrapped().kind() == CXCursor_StringLiteral && prefix.unwrapped().ty().size() == Some(2);
                let (whole, is_letter) = (self.span_of(whole), prefix.ty().is_integer());
                (rewrites::prepend_edits(text, whole, place, self.span_of(prefix), is_letter)?, vec![prefix])
            }
            _ => {
                let (callee, form) = CallForm::of_direct_call(value.unwrapped())?;
                let source = form.object_node().filter(|&it| callee.name() == "substr" && is_target(it))?;
                let first = form.arguments.first().filter(|it| !it.is_default_argument())?;
                shifts_by_one = first.integer() == Some(1);
                may_throw = !is_literal(first) || first.integer() != Some(0);
                (rewrites::substring_edits(text, place, self.span_of(source), self.span_of(first))?, form.arguments)
            }
        };
        let is_inert = |operand: &&Node<'u>| self.tree.only_reads(operand, false) && !self.mentions_map(operand);
        if !(is_fixed_place(target) || operands.iter().all(is_inert))
            || !unchanged.iter().all(|it| it.ty().is_class() && is_fixed_place(it))
        {
            return None;
        }
        let mut candidate = self.rewrite(Rewrite::Update, target.cursor, place, edits);
        // The optimiser of GCC 12 would give a false `-Wrestrict`.
        hold_back(&mut candidate.site, [(shifts_by_one && self.tree.standard >= 20, Reason::AddsWarning)]);
        for reader in [reads_error_text(), Unread::Calls("what").symbol()].into_iter().filter(|_| may_throw) {
            candidate.site.hold_back_if([reader], Reason::ErrorText);
        }
        Some(Update { candidate, unchanged })
    }

    /// Whether the program has a `+` of its own that a string which is moved might go to.
    pub fn may_join_otherwise(&self) -> bool {
        let takes_rvalue = |function: &Cursor<'u>| {
            let first = function.ty().parameters().first().copied().filter(|ty| !ty.is_const_reference());
            first.is_some_and(|ty| self.is_string(ty) || ty.remove_cvref().kind() == CXType_Unexposed)
        };
        let is_own = |it: &&Cursor<'u>| !it.is_in_system_header() && it.class().is_none();
        self.tree.index.named("operator+").iter().filter(is_own).any(takes_rvalue)
    }
}
