//! The addresses of fields.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Field, Op, Path, Pointer};

use crate::describe::{Describer, Shadow, Value};
use crate::tree::{Cursor, Type};

impl<'u> Describer<'_, 'u> {
    /// The field of `object`, which is of the class `ty`.
    pub fn member_of(&mut self, object: Value, ty: Type<'u>, field: Cursor<'u>, span: Span) -> Value {
        let whole = self.address(object, ty, span);
        let at = self.field(whole, field, span);
        if field.ty().is_reference() {
            self.may_use(at, span);
            return Value::object(self.load(at, span));
        }
        let is_in_union = field.parent().is_some_and(|owner| owner.kind() == CXCursor_UnionDecl);
        // `std::move(x).a` moves the field; the text has no name for the field alone.
        let is_direct = object.cast.is_none() && !field.is_mutable_field() && !is_in_union;
        let (owner, shadow) = if is_direct { (object.owner, object.shadow) } else { (None, None) };
        let is_const_field = field.ty().is_const() || field.ty().is_volatile();
        Value {
            owner,
            shadow: shadow.map(|shadow| Shadow { at: self.field(shadow.at, field, span), ..shadow }),
            accessed: object.accessed.filter(|_| is_direct && !is_const_field),
            cast: object.cast,
            is_const: object.is_const || is_const_field,
            is_const_field: object.is_const_field || is_const_field,
            is_read_by_destructor: object.is_read_by_destructor
                || (ty.is_class() && self.tree.destructor_may_read(ty, field)),
            ..Value::object(at)
        }
    }

    /// The address of `field` in the object at `whole`.
    pub fn field(&mut self, whole: Pointer, field: Cursor<'u>, span: Span) -> Pointer {
        let Some(union) = field.parent().filter(|owner| owner.kind() == CXCursor_UnionDecl) else {
            return self.named_part(whole, field, span);
        };
        let inside = self.inside(whole, span);
        // What is stored as a pointer may be read as a number, and the other way round.
        if !self.types.holds_pointers(field.ty()) && self.types.holds_pointers(union.ty()) {
            self.expose_bytes(inside, span);
        }
        inside
    }

    /// The address of a field in `whole`, or of a global variable in the world.
    pub fn named_part(&mut self, whole: Pointer, part: Cursor<'u>, span: Span) -> Pointer {
        let field = Field::new(self.context.object_symbol(part), &part.name(), self.symbol(part.ty()));
        let field = self.facts.field(Field { member: self.context.member(part), ..field });
        self.follow(whole, Path::Field(field), span)
    }

    /// The pointers in the object at `at` may be read or written as numbers.
    pub fn expose_bytes(&mut self, at: Pointer, span: Span) {
        self.escape_contents(at, span);
        self.push(Op::Store { at, value: self.world }, span);
    }
}
