//! Functions that might return a reference to the object that they return a copy of.

use clang_sys::*;

use crate::eligible::{Eligibility, Sites};
use crate::tree::{Cursor, Node, is_closure, new_object};

impl<'u> Eligibility<'u> {
    /// Whether `function` returns a value that costs something to copy, and isn't seen to make that itself.
    pub fn may_be_getter(&self, function: Cursor<'u>) -> bool {
        let result = function.ty().result();
        self.options.signatures
            && matches!(function.kind(), CXCursor_CXXMethod | CXCursor_FunctionDecl)
            && result.is_class()
            && !function.is_in_system_header()
            && !function.parent().is_some_and(is_closure)
            && self.types.is_costly(result)
            && function.definition().is_none_or(|it| self.getters.get(it, || only_hands_on(&Node::new(it))))
    }
}

/// Whether each `return` of the function in `node` gives a copy, or the result of one of the program's functions.
fn only_hands_on(node: &Node<'_>) -> bool {
    match (node.kind(), &node.children[..]) {
        (CXCursor_ReturnStmt, [result]) => match new_object(result.unwrapped()) {
            Some(made) => made.callee().is_some_and(|it| !it.is_constructor() && !it.is_in_system_header()),
            None => result.unwrapped().callee().is_some_and(Cursor::is_copy_constructor),
        },
        (CXCursor_LambdaExpr | CXCursor_DeclStmt, _) => true,
        (_, parts) => parts.iter().all(only_hands_on),
    }
}

impl<'u> Sites<'_, 'u> {
    /// Whether the text of a `return` lets it give a reference. In a handler, that might be to a part of the exception.
    pub fn may_return_reference(&self, statement: &Node<'u>) -> bool {
        let span = self.span_of(statement);
        let is_its_handler = |node: &Node<'u>| node.kind() == CXCursor_CXXCatchStmt && self.span_of(node).covers(span);
        self.is_spelled_out(statement)
            && !self.text.pragmas.keeps(span.start)
            && !self.text.pragmas.keeps(span.end)
            && !self.subject.any(&is_its_handler)
    }

    /// The object that `copy` copies, if a reference would be bound to it as it is.
    pub fn bindable_source<'n>(&self, copy: &'n Node<'u>) -> Option<&'n Node<'u>> {
        let source =
            copy.expressions().next().filter(|&source| self.span_of(source) == self.span_of(copy))?.unwrapped();
        let is_whole = !self.may_be_sliced(copy.ty()) || self.is_complete_object(source);
        (is_whole && !source.ty().is_volatile()).then_some(source)
    }
}
