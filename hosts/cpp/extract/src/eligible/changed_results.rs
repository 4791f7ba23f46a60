//! A temporary that is changed by a method, and then copied into the result since that gives a reference:
//!
//! ```cpp
//! return Matrix(left) += right;  // Matrix result(left); result += right; return result;
//! ```

use clang_sys::*;
use sysm_base::Reason;
use sysm_facts::{Builder, Object, SiteId};

use crate::body::Rewrite;
use crate::eligible::{Candidate, Sites, hold_back};
use crate::spell::rewrites;
use crate::tree::{CallForm, Node, is_fixed_place, is_literal, usual_name};

pub(crate) struct ChangedResult<'n, 'u> {
    candidate: Candidate<'u>,
    pub temporary: &'n Node<'u>,
    /// The edit is right if this gives the temporary itself.
    pub call: &'n Node<'u>,
}

impl<'u> Sites<'_, 'u> {
    /// The edit of the return `statement`.
    pub fn changed_result<'n>(&self, statement: &'n Node<'u>) -> Option<ChangedResult<'n, 'u>> {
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
        let is_this = original.unary_operator() == CXUnaryOperator_Deref
            && original.children.iter().all(|it| it.unwrapped().kind() == CXCursor_CXXThisExpr);
        let is_last = |block: &Node<'u>| {
            block.kind() == CXCursor_CompoundStmt && block.children.last().is_some_and(|it| std::ptr::eq(it, statement))
        };
        if method.ty().result().kind() != CXType_LValueReference
            || method.ty().is_rvalue_qualified()
            || !(is_this || is_inert(&original))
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
        // A constructor from a base may not keep the whole value.
        if !constructor.is_copy_constructor() {
            candidate.site.hold_back(Reason::HandWritten);
            candidate.site.culprits.push((Reason::HandWritten, usual_name(ty.name())));
        }
        let is_costly = self.types.is_costly(ty) || self.types.traits(ty).is_custom();
        is_costly.then_some(ChangedResult { candidate, temporary, call })
    }

    /// The site of a move from `temporary`, which is proved in place of the edit.
    pub fn add_changed_result(
        &mut self,
        facts: &mut Builder,
        result: ChangedResult<'_, 'u>,
        temporary: Object,
    ) -> SiteId {
        let Candidate { mut site, text, .. } = result.candidate;
        let is_kept = self.text.pragmas.keeps(site.span.start);
        hold_back(&mut site, [(is_kept, Reason::Kept), (self.has_generic_code(), Reason::GenericCode)]);
        self.add(facts, site, text, Some(temporary))
    }
}
