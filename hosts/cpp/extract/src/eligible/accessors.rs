//! The program's own accessors.

use clang_sys::*;

use crate::eligible::Eligibility;
use crate::tree::{Cursor, Node, Type};

impl<'u> Eligibility<'u> {
    /// The field that `method` gives a const reference to, if an overload for rvalues does nothing but cast that to one.
    /// The object is a `class`.
    pub fn field_of_accessor_pair(&self, method: Cursor<'u>, class: Type<'u>) -> Option<Cursor<'u>> {
        let written = method.template().unwrap_or(method);
        let is_accessor = |it: Cursor<'u>| {
            it.kind() == CXCursor_CXXMethod
                && !it.is_virtual()
                && it.ty().parameters().is_empty()
                && it.ty().result().referent().map(Type::remove_cvref) == Some(written.ty().result().remove_cvref())
        };
        if !is_accessor(written) || !method.ty().result().is_const_reference() || method.ty().is_rvalue_qualified() {
            return None;
        }
        let name = method.name();
        // A derived class may add an overload, and a constraint may choose between two.
        let classes = self.types.class_and_bases(class).into_iter().filter_map(Type::declaration);
        let overloads = classes.flat_map(|class| self.tree.members_named(class, |other| other == name));
        let for_rvalues = overloads.filter(|it| it.ty().is_rvalue_qualified() && !it.is_const_method());
        let [moving] = Vec::from_iter(for_rvalues)[..] else { return None };
        let place = |it: Cursor<'u>| it.definition().unwrap_or(it).location();
        let is_specialised = self
            .tree
            .index
            .methods(method.parent()?.ty())
            .into_iter()
            .any(|it| it.template() == Some(moving) && ![moving.location(), place(moving)].contains(&place(it)));
        let result = moving.ty().result();
        if is_specialised || !is_accessor(moving) || !result.is_rvalue_reference() || result.is_const_reference() {
            return None;
        }
        let (copied, cast) = (self.only_result(method)?, self.only_result(moving)?);
        let (field, cast) = (own_field(&copied)?, cast.unwrapped());
        let [function, operand] = &cast.children[..] else { return None };
        // In a template, the overload isn't chosen yet.
        let candidates = match function.unwrapped().children.first() {
            Some(set) if set.kind() == CXCursor_OverloadedDeclRef => set.overloads(),
            _ => Vec::from_iter(cast.callee()),
        };
        let is_moved = cast.kind() == CXCursor_CallExpr
            && function.unwrapped().cursor.children().iter().any(|part| part.kind() == CXCursor_NamespaceRef)
            && !candidates.is_empty()
            && candidates.into_iter().all(|it| it.is_standard() && it.name() == "move")
            // A template's field has the place of its instantiation's, and a base's may have the same name.
            && own_field(operand).is_some_and(|it| (it.name(), it.location()) == (field.name(), field.location()));
        (is_moved && field.ty() == method.ty().result().remove_cvref()).then_some(field)
    }

    /// What `method` returns, if in every build its body does nothing else.
    fn only_result(&self, method: Cursor<'u>) -> Option<Node<'u>> {
        let definition = self.tree.consult(method).filter(|it| !it.may_have_directive())?;
        let body = definition.children().pop().filter(|body| body.kind() == CXCursor_CompoundStmt)?;
        let (file, span) = body.extent()?;
        let has_macro = self.tree.text(file).words(span).any(|word| self.tree.macros().is_macro(word));
        let [statement] = body.children()[..] else { return None };
        statement.children().pop().filter(|_| statement.kind() == CXCursor_ReturnStmt && !has_macro).map(Node::new)
    }

    /// Whether a method of `class` may give a part of a derived class, which an assignment to a `class` leaves as it is.
    pub fn may_reach_derived(&self, class: Type<'u>) -> bool {
        let is_cast = |node: &Node<'u>| {
            let kind = node.kind();
            (kind == CXCursor_CStyleCastExpr
                || (CXCursor_CXXStaticCastExpr..=CXCursor_CXXFunctionalCastExpr).contains(&kind))
                && self.types.class_and_bases(node.ty().pointee_or_self())[1..].contains(&class.remove_cvref())
        };
        let casts = |method: Cursor<'u>| {
            method.ty().result().pointee().is_some()
                && !method.is_defaulted()
                && self.tree.consult(method).is_none_or(|body| Node::new(body).any(&is_cast))
        };
        self.types.is_polymorphic(class) || self.tree.methods_of(self.types.class_and_bases(class)).any(casts)
    }
}

/// The field of `this` that `node` names.
fn own_field<'u>(node: &Node<'u>) -> Option<Cursor<'u>> {
    let node = node.unwrapped();
    let is_own = node.kind() == CXCursor_MemberRefExpr
        && node.expressions().all(|object| object.unwrapped().kind() == CXCursor_CXXThisExpr);
    node.referenced().filter(|field| is_own && field.kind() == CXCursor_FieldDecl)
}
