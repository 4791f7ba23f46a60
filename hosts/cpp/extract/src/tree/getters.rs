//! Methods that only give a pointer or a reference into a shared object. Each call marks that pointer in the method's
//! stead, so that it doesn't count as one that is kept.

use clang_sys::*;
use sysm_models::Kind;

use crate::tree::{CallForm, Cursor, Node, Tree, Type};

impl<'u> Tree<'u> {
    /// The payload of the share that `method` looks into, if it is defined in its class and does nothing else.
    pub fn lent_payload(&self, method: Cursor<'u>) -> Option<Type<'u>> {
        let is_plain = method.kind() == CXCursor_CXXMethod
            && !method.is_virtual()
            && method.ty().result().pointee().is_some()
            && method.canonical().is_definition()
            && !method.may_have_directive();
        let body = Node::new(is_plain.then(|| method.definition())??.children().pop()?);
        let [statement] = &body.children[..] else { return None };
        let mut value = statement.expressions().next().filter(|_| statement.kind() == CXCursor_ReturnStmt)?.unwrapped();
        while value.kind() == CXCursor_MemberRefExpr {
            value = value.expressions().next()?.unwrapped();
        }
        let (callee, form) = CallForm::of_direct_call(value)?;
        let (field, shape) = (form.object_node()?.unwrapped(), self.types.shape(form.object_type()?));
        let looks_in = shape.is(Kind::Shared)
            && matches!(&*callee.name(), "get" | "operator*" | "operator->")
            && field.kind() == CXCursor_MemberRefExpr
            && field.expressions().all(|it| it.unwrapped().kind() == CXCursor_CXXThisExpr);
        let payload = *shape.parts.first().filter(|_| looks_in)?;
        self.consult(method).and(Some(payload))
    }
}
