//! Destructors that are seen to leave some fields alone, so that those may have been moved from.

use clang_sys::*;

use crate::tree::{Cursor, Node, Special, TokenKind, Tree, Type, members};

impl<'u> Tree<'u> {
    pub fn destructor_may_read(&self, class: Type<'u>, field: Cursor<'u>) -> bool {
        self.types.has_own_destructor(class)
            && self.plain_destructor(class).is_none_or(|(_, fields)| fields.contains(&field))
    }

    /// The destructor of a class with no pointers, and the fields that it names, if it can reach no other.
    pub fn plain_destructor(&self, class: Type<'u>) -> Option<(Cursor<'u>, Vec<Cursor<'u>>)> {
        let (shape, code) = (self.types.shape(class), self.code(class, Special::Destroy));
        let parts = self.code_of_parts(class, Special::Destroy);
        let is_plain = shape.has_destructor && shape.bases.is_empty() && !shape.is_polymorphic && !parts.may_read();
        let &[destructor] = &code.functions[..] else { return None };
        let body = destructor.definition()?;
        if !is_plain || code.is_unknown || self.types.holds_pointers(class) {
            return None;
        }
        let (file, span) = body.extent()?;
        let text = self.text(file);
        let may_hide = |token| self.macros().is_macro(text.of(token)) || matches!(text.of(token), "this" | "[");
        if text.within(span).iter().any(|token| token.kind == TokenKind::Directive || may_hide(token)) {
            return None;
        }
        // libclang skips some code, so a field counts wherever its name is spelled.
        let mut fields = class.remove_cvref().fields();
        fields.retain(|field| text.words(span).any(|word| word == field.name()));
        let mut members = members(class.remove_cvref().declaration()?).into_iter();
        let uncalled = [CXCursor_FieldDecl, CXCursor_Constructor, CXCursor_Destructor, CXCursor_CXXAccessSpecifier];
        let is_called = |member: Cursor<'u>| {
            !uncalled.contains(&member.kind())
                && text.words(span).any(|word| word == member.name() || word == "operator")
        };
        let takes_address = Node::new(body).any(&|node| node.unary_operator() == CXUnaryOperator_AddrOf);
        (!takes_address && !members.any(is_called)).then_some((destructor, fields))
    }
}
