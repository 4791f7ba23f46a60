//! What a function's text does with an object.

use clang_sys::*;

use crate::costs::code::Code;
use crate::tree::{CallForm, Cursor, Node};

impl<'c, 'u> Code<'c, 'u> {
    /// The names of `variable`, and the lambdas that capture it.
    pub fn mentions(&self, variable: Cursor<'u>) -> impl Iterator<Item = &'c Node<'u>> {
        self.nodes.iter().copied().filter(move |node| match node.kind() {
            CXCursor_LambdaExpr => self.tree.closure_of(node.cursor).captures.iter().any(|it| it.variable == variable),
            _ => node.named() == Some(variable),
        })
    }

    /// A mention of `variable` that may run after `node`. In a loop, that may be `node` itself.
    pub fn later_use(&self, variable: Cursor<'u>, node: &'c Node<'u>) -> Option<&'c Node<'u>> {
        let (end, scope) = (self.span_of(node).end, self.span_of(self.exit_around(node).unwrap_or(self.subject)));
        let is_later = |it: &&Node<'u>| self.span_of(it).start >= end && scope.covers(self.span_of(it));
        let comes_round = self.is_in_loop(node) && self.loops_around(node).any(|it| !self.declares(it, variable));
        self.mentions(variable).find(is_later).or(comes_round.then_some(node))
    }

    /// Whether the text plainly leaves unchanged the object that `node` is, or points to.
    pub fn only_reads(&self, node: &'c Node<'u>) -> bool {
        let Some(parent) = self.parent(node).filter(|_| !node.ty().pointee_or_self().is_const()) else { return true };
        match parent.kind() {
            CXCursor_UnexposedExpr if node.ty().is_non_pointer_scalar() => true,
            CXCursor_ParenExpr | CXCursor_UnexposedExpr | CXCursor_ArraySubscriptExpr => self.only_reads(parent),
            CXCursor_UnaryOperator if parent.unary_operator() == CXUnaryOperator_Deref => self.only_reads(parent),
            CXCursor_MemberRefExpr if parent.referenced().is_some_and(|it| it.kind() == CXCursor_FieldDecl) => {
                self.only_reads(parent)
            }
            CXCursor_MemberRefExpr | CXCursor_CallExpr => self.call_on(node).is_some_and(|(call, method)| {
                self.has_const_twin(method) && self.is_indirect(method.ty().result()) && self.only_reads(call)
            }),
            CXCursor_CXXForRangeStmt => !parent.children[0].ty().is_mutable_reference(),
            CXCursor_InitListExpr => !self.slot_of(parent, node).is_some_and(|it| it.ty().is_mutable_reference()),
            _ => false,
        }
    }

    fn has_const_twin(&self, method: Cursor<'u>) -> bool {
        let twins = method.class().map(|class| self.tree.members_named(class, |name| name == method.name()));
        twins.into_iter().flatten().any(Cursor::is_const_method)
    }

    /// The field that the `element` of a braced `list` initialises.
    pub fn slot_of(&self, list: &Node<'u>, element: &Node<'u>) -> Option<Cursor<'u>> {
        if let [field, _] = &element.children[..]
            && field.kind() == CXCursor_MemberRef
        {
            return field.referenced();
        }
        let shape = self.types.shape(list.ty());
        let index = list.expressions().position(|it| std::ptr::eq(it, element))?.checked_sub(shape.bases.len())?;
        let is_own = list.ty().is_class() && shape.model.is_none() && shape.constructors.is_empty();
        list.ty().remove_cvref().fields().get(index).copied().filter(|_| is_own)
    }

    /// Whether the smart pointer or the optional that `node` gives is only tested, and what it holds only read.
    pub fn only_looks_into(&self, node: &'c Node<'u>) -> bool {
        if let Some((call, method)) = self.call_on(node) {
            let result = method.ty().result();
            return result.kind() == CXType_Bool || (self.is_indirect(result) && self.only_reads(call));
        }
        let Some((_, user)) = self.user_of(node) else { return false };
        match user.kind() {
            CXCursor_VarDecl if !user.has_global_storage() => {
                self.mentions(user.cursor).all(|it| it.named().is_some() && self.only_looks_into(it))
            }
            CXCursor_InitListExpr => user.ty().remove_cvref() == node.ty().remove_cvref() && self.only_looks_into(user),
            CXCursor_CallExpr => CallForm::of(user).is_operator && user.ty().kind() == CXType_Bool,
            // The test of a variable that a condition declares.
            kind => matches!(kind, CXCursor_IfStmt | CXCursor_WhileStmt),
        }
    }
}
