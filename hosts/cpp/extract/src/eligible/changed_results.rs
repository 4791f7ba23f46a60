//! A temporary that is changed by a method, and then copied into the result since that gives a reference:
//!
//! ```cpp
//! return Matrix(left) += right;  // Matrix result(left); result += right; return result;
//! ```

use clang_sys::*;
use sysm_base::{Reason, Span};
use sysm_facts::{Builder, Object, SiteId};

use crate::body::Rewrite;
use crate::eligible::{Candidate, Sites, hold_back};
use crate::spell::rewrites;
use crate::tree::{CallForm, Cursor, Node, is_fixed_place, is_literal, is_this_object, usual_name};

pub(crate) struct ChangedResult<'u> {
    pub candidate: Candidate<'u>,
    /// The edit is right if this gives its object, as each of the standard string's does that gives a string.
    pub method: Cursor<'u>,
}

impl<'u> Sites<'_, 'u> {
    /// The edit of the return `statement`.
    pub fn changed_result<'n>(&self, statement: &'n Node<'u>) -> Option<ChangedResult<'u>> {
        let ty = self.subject.ty().result().remove_cvref();
        let copied = |node: &'n Node<'u>| {
            let (constructor, form) = CallForm::of_direct_call(node.unwrapped())?;
            let is_copy = self.tree.may_copy(constructor) && node.ty().remove_cvref() == ty && form.arity() == 1;
            is_copy.then(|| (constructor, form.arguments[0].unwrapped()))
        };
        let is_wanted = self.are_wanted && self.subject.ty().result().is_class() && !ty.is_pod();
        let result = statement.children.first().filter(|_| is_wanted)?;
        let (constructor, call) = copied(result)?;
        let (method, form) = CallForm::of_direct_call(call)?;
        let temporary = form.object_node()?.unwrapped();
        let (_, original) =
            copied(temporary.children.last().filter(|_| temporary.kind() == CXCursor_CXXFunctionalCastExpr)?)?;
        // The arguments are evaluated before the temporary is made, and would be after.
        let is_inert = |node: &&Node<'u>| node.is_default_argument() || is_literal(node) || is_fixed_place(node);
        let is_last = |block: &Node<'u>| {
            block.kind() == CXCursor_CompoundStmt && block.children.last().is_some_and(|it| std::ptr::eq(it, statement))
        };
        if method.ty().result().kind() != CXType_LValueReference
            || method.ty().is_rvalue_qualified()
            || (method.is_virtual() && !form.has_exact_object())
            || (method.is_standard() && !(self.is_string(ty) && constructor.is_copy_constructor()))
            || statement.any(&|node| self.tree.names_other_type(node))
            || !(is_this_object(original) || is_inert(&original))
            || !form.arguments.iter().all(is_inert)
            || !self.subject.any(&is_last)
            || ![statement, temporary, call].iter().all(|it| self.is_spelled_out(it))
            || self.varies_between_builds(self.span_of(statement))
        {
            return None;
        }
        let name = ["result", "changed"].into_iter().find(|name| self.is_free_name(name))?;
        let spans = [statement, call, temporary, original].map(|node| self.span_of(node));
        let edits = rewrites::result_variable_edits(&self.text, spans, name)?;
        let mut candidate = self.rewrite(Rewrite::Result, temporary.cursor, self.span_of(call), edits);
        let head = self.text.source.slice(Span::new(spans[2].start, spans[3].start));
        candidate.site.type_name = head.trim_end().trim_end_matches('(').trim_end().into();
        // A constructor from a base may not keep the whole value, nor may one of another build.
        if !constructor.is_copy_constructor() || statement.any(&|node| self.tree.names_other_member(node, None)) {
            candidate.site.hold_back(Reason::HandWritten);
            candidate.site.culprits.push((Reason::HandWritten, usual_name(ty.name())));
        }
        let is_costly = self.types.is_costly(ty) || self.types.traits(ty).is_custom();
        is_costly.then_some(ChangedResult { candidate, method })
    }

    /// The site of a move from `object`, which is proved in place of the edit.
    pub fn add_changed_result(&mut self, facts: &mut Builder, result: ChangedResult<'u>, object: Object) -> SiteId {
        let Candidate { mut site, text, .. } = result.candidate;
        // A move from what the method gives would edit the same text, and save less.
        for other in self.ids() {
            if facts.site_mut(other).span == site.span {
                facts.site_mut(other).hold_back(Reason::Replaced);
                self.report.sites[other.index()].is_hidden = true;
            }
        }
        let is_kept = self.text.pragmas.keeps(site.span.start);
        hold_back(&mut site, [(is_kept, Reason::Kept), (self.has_generic_code(), Reason::GenericCode)]);
        self.add(facts, site, text, Some(object))
    }
}
