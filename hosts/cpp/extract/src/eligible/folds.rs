//! The steps of folds. Since C++20, `std::accumulate` moves the result so far into its step, so a step that takes that
//! as a `const&` could as well own it.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::Object;

use crate::eligible::Sites;
use crate::spell;
use crate::tree::{CallForm, Cursor, Node, is_closure};

impl<'u> Sites<'_, 'u> {
    /// Whether the function is a lambda that has the type of a step.
    pub fn may_be_step(&self) -> bool {
        let ty = self.subject.ty();
        matches!(ty.parameters()[..], [total, _] if total.remove_cvref() == ty.result() && total.remove_cvref().is_class())
            && self.subject.parent().is_some_and(is_closure)
    }

    /// The `&` of the first `parameter`, if that is such a result so far, and nothing gets its address.
    pub fn accumulator_sign(&self, parameter: Cursor<'u>) -> Option<Span> {
        let (ty, closure) = (parameter.ty(), self.subject.parent()?.ty());
        let is_candidate = self.are_wanted
            && self.tree.standard >= 20
            && self.may_be_step()
            && ty.is_const_reference()
            && !ty.is_rvalue_reference()
            && !self.types.traits(ty).shares
            && !self.types.traits(ty).is_custom();
        let around = self.subject.scopes().find(|scope| scope.is_function()).filter(|_| is_candidate)?;
        let is_its_fold = |call: &Node<'u>| {
            let Some((callee, form)) = CallForm::of_direct_call(call) else { return false };
            matches!(form.arguments[..], [_, _, _, step] if step.ty() == closure && step.unwrapped().kind() == CXCursor_LambdaExpr)
                && callee.is_standard()
                && &*self.tree.qualified_name(callee) == "std::accumulate"
                && call.ty() == ty.remove_cvref()
        };
        let mut plain = 0;
        self.subject.walk(&mut |node| {
            plain += self.only_valued(node).iter().filter(|it| it.unwrapped().named() == Some(parameter)).count();
        });
        let is_owned = plain == self.subject.mentions_of(parameter)
            && !self.subject.any(&|node| node.kind() == CXCursor_LambdaExpr)
            && Node::new(around).any(&is_its_fold);
        spell::reference_sign(self, parameter).filter(|_| is_owned)
    }

    /// The operands of `node` that it copies, joins or measures.
    fn only_valued<'n>(&self, node: &'n Node<'u>) -> Vec<&'n Node<'u>> {
        match CallForm::of_direct_call(node) {
            Some((callee, form)) if callee.is_copy_constructor() || self.joined(node).is_some() => form.arguments,
            Some((callee, form)) if callee.ty().result().is_integer() && self.is_access(node) => {
                Vec::from_iter(form.object_node())
            }
            _ => Vec::new(),
        }
    }

    /// Each move from `accumulator` also deletes its `sign`.
    pub fn own_accumulator(&mut self, accumulator: Object, sign: Span) {
        for &(site, _) in self.subjects.iter().filter(|&&(_, subject)| subject == accumulator) {
            self.report.sites[site.index()].reference_sign = Some(sign);
        }
    }
}
