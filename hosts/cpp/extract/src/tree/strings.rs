//! The standard string's `+`.

use clang_sys::*;

use crate::tree::{Body, CallForm, Node, Type, new_object};

impl<'u> Body<'_, 'u> {
    pub fn is_string(&self, ty: Type<'u>) -> bool {
        self.tree.is_named(ty, "std::basic_string")
    }

    /// The operands of `node`, if it is the library's `+` of strings, characters and pointers to them, and moves from
    /// nothing but temporaries.
    pub fn joined<'n>(&self, node: &'n Node<'u>) -> Option<[&'n Node<'u>; 2]> {
        let node = node.unwrapped();
        if node.kind() != CXCursor_CallExpr || !node.ty().is_class() {
            return None;
        }
        let (callee, form) = CallForm::of_direct_call(node).filter(|(callee, _)| callee.name() == "operator+")?;
        let is_plain = |(operand, parameter): (&&Node<'u>, Type<'u>)| {
            let operand = operand.unwrapped();
            !operand.ty().is_class()
                || (operand.ty().remove_cvref() == node.ty().remove_cvref()
                    && (!parameter.is_rvalue_reference() || new_object(operand).is_some()))
        };
        let is_join = form.is_operator
            && callee.is_standard()
            && self.is_string(node.ty())
            && form.arguments.iter().zip(form.parameters()).all(is_plain);
        form.arguments.try_into().ok().filter(|_| is_join)
    }

    /// The operands of `a + b + …`, or `node` alone.
    pub fn summands<'n>(&self, node: &'n Node<'u>) -> Vec<&'n Node<'u>> {
        let (mut first, mut summands) = (node, Vec::new());
        while let Some([left, right]) = self.joined(first) {
            summands.push(right);
            first = left;
        }
        summands.push(first);
        summands.reverse();
        summands
    }
}
