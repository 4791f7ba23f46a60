//! Variables and their fields.

use clang_sys::*;
use sysm_facts::{Object, Site};

use super::cast::has_base_twice;
use crate::describe::{Describer, Value, Work};
use crate::tree::{Cursor, Node, Type, is_local};

impl<'u> Describer<'_, 'u> {
    pub fn this_object(&mut self) -> Value {
        self.names.this.unwrap_or_else(|| {
            self.gaps.has_unknown_code = true;
            Value::object(self.world)
        })
    }

    pub fn name(&mut self, node: &Node<'u>) -> Value {
        let Some(declaration) = node.referenced() else { return self.anything(node.ty()) };
        let (span, ty) = (self.span_of(node), node.ty());
        let name = Some(span);
        self.mark_visited(node);
        if declaration.kind() == CXCursor_FieldDecl {
            self.context.note_pointer_to_member(declaration);
        }
        self.note_pointer_to_text(declaration);
        if let Some(storable) = self.sites.storable.get(&declaration) {
            self.may_use(storable.at, span);
        }
        // The tree lists no instantiation of a template's variable.
        if let Some(variable) =
            declaration.definition().filter(|it| it.has_global_storage() && !it.is_in_system_header())
            && variable.initialiser().is_some_and(|value| value.integer().is_none())
            && !variable.parent().is_some_and(Cursor::is_function)
        {
            self.context.request(Work::Definition(variable));
        }
        match self.names.variables.get(&declaration) {
            Some(&value) => Value { name, ..value },
            None if declaration.is_function() => {
                self.note_address_taken(declaration, span);
                Value::default()
            }
            None if matches!(declaration.kind(), CXCursor_EnumConstantDecl | CXCursor_NonTypeTemplateParameter) => {
                Value::default()
            }
            // A library's tag, such as `std::ignore`, has nothing to read or to store in.
            None if declaration.is_standard()
                && ty.is_const()
                && ty.is_pod()
                && ty.is_class()
                && ty.fields().is_empty() =>
            {
                Value::object(self.scratch(span))
            }
            None if declaration.has_global_storage() && declaration.ty().is_class() && !declaration.ty().is_pod() => {
                let world = self.facts.borrow(Object::WORLD, span);
                Value {
                    name,
                    is_const: declaration.ty().is_const(),
                    ..Value::object(self.named_part(world, declaration, span))
                }
            }
            None => {
                // A variable that was declared where the tree doesn't show it may refer to any other.
                let is_constant = ty.is_const() && ty.is_non_pointer_scalar();
                self.gaps.has_unknown_code |= is_local(declaration) && !is_constant && !ty.is_non_pointer_scalar();
                let is_fixed = is_constant && !declaration.ty().is_reference() && declaration.initialiser().is_some();
                let at = if is_fixed { self.scratch(span) } else { self.world };
                Value { name, ..Value::object(at) }
            }
        }
    }

    fn note_pointer_to_text(&self, named: Cursor<'u>) {
        if !named.is_function() && !named.is_in_system_header() && self.types.may_point_to_text(named.ty()) {
            self.context.add_traits([Site::points_to_text()]);
        }
    }

    /// The object before the `.` or `->` of a member expression, and its type if that is spelled.
    pub fn object_of(&mut self, member: &Node<'u>) -> Value {
        match member.expressions().next() {
            None => {
                let this = Value { name: Some(self.span_of(member)), ..self.this_object() };
                // The tree doesn't show which subobject is meant, if a class has one base twice.
                let classes = self.enclosing_class().map(|class| self.types.class_and_bases(class)).unwrap_or_default();
                match this.at().filter(|_| has_base_twice(&classes)) {
                    Some(at) => {
                        Value { category: Value::object(self.inside(at, self.span_of(member))).category, ..this }
                    }
                    None => this,
                }
            }
            Some(base) if base.ty().is_pointer() => {
                let is_base = base.unwrapped().ty().pointee().map(Type::remove_cvref)
                    != base.ty().pointee().map(Type::remove_cvref);
                self.need_owner(base);
                let pointer = self.operand(base);
                let to = self.rvalue(pointer, base.ty(), self.span_of(base));
                // An `operator->` tells of what it leads to.
                let known = if pointer.at().is_none() { pointer } else { Value::default() };
                Value { category: self.dereference(to).category, name: Some(self.span_of(base)), is_base, ..known }
            }
            Some(base) => self.operand(base),
        }
    }

    pub fn member(&mut self, node: &Node<'u>) -> Value {
        let span = self.span_of(node);
        self.mark_visited(node);
        match node.referenced() {
            Some(field) if field.kind() == CXCursor_FieldDecl => {
                self.note_pointer_to_text(field);
                let object = self.object_of(node);
                let class =
                    node.expressions().next().map(|base| base.unwrapped().ty()).or(field.parent().map(Cursor::ty));
                let value = self.member_of(object, class.unwrap_or(node.ty()), field, span);
                let value = self.as_owned(node, field, value);
                Value { name: object.name.map(|_| span), ..value }
            }
            Some(other)
                if matches!(other.kind(), CXCursor_VarDecl | CXCursor_EnumConstantDecl) || other.is_static_method() =>
            {
                node.expressions().for_each(|object| self.discard(object));
                self.anything(node.ty())
            }
            _ => self.opaque(node),
        }
    }
}
