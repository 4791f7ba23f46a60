//! Whose an object is.

use clang_sys::*;
use sysm_models::Kind;

use crate::costs::code::{Code, bare};
use crate::tree::{CallForm, Cursor, Node, Type};

/// References may be bound in a circle.
const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner<'u> {
    /// A variable or a parameter of the function that is an object.
    Local(Cursor<'u>),
    /// The caller, through this parameter.
    Caller(Cursor<'u>),
    /// `*this`, through this field if any.
    This(Option<Cursor<'u>>),
    Global(Cursor<'u>),
    Capture(Cursor<'u>),
    /// Whatever this pointer, reference or function leads to.
    Behind(Option<Cursor<'u>>),
    Temporary,
}

#[derive(Clone, Copy)]
pub(crate) struct Origin<'u> {
    pub owner: Owner<'u>,
    /// It is all of what its owner names.
    pub is_whole: bool,
}

impl Owner<'_> {
    pub fn outlives_call(self) -> bool {
        matches!(self, Owner::Caller(_) | Owner::This(_) | Owner::Global(_))
    }
}

/// Whether `node` gives an object that nothing may move from unasked.
pub(super) fn is_lvalue(node: &Node<'_>) -> bool {
    let node = bare(node);
    let base = node.expressions().next();
    match node.kind() {
        CXCursor_DeclRefExpr | CXCursor_ArraySubscriptExpr | CXCursor_UnaryOperator => true,
        CXCursor_MemberRefExpr => {
            base.is_none_or(|base| base.ty().is_pointer() || is_lvalue(base))
                || node.referenced().is_some_and(|member| member.ty().is_reference() || member.has_global_storage())
        }
        CXCursor_CallExpr => {
            CallForm::of(node).signature().is_some_and(|it| it.result().kind() == CXType_LValueReference)
        }
        CXCursor_ConditionalOperator => node.children.iter().skip(1).all(is_lvalue),
        CXCursor_CXXStaticCastExpr
        | CXCursor_CXXConstCastExpr
        | CXCursor_CXXDynamicCastExpr
        | CXCursor_CStyleCastExpr => {
            node.bytes().is_none_or(|text| !text.windows(2).any(|it| it == b"&&")) && base.is_some_and(is_lvalue)
        }
        _ => false,
    }
}

impl<'u> Code<'_, 'u> {
    /// Of the object that `node` is, or that it points to.
    pub fn origin(&self, node: &Node<'u>) -> Origin<'u> {
        self.trace(node, 0)
    }

    pub fn origin_of_variable(&self, variable: Cursor<'u>) -> Origin<'u> {
        self.trace_variable(variable, 0)
    }

    /// Whether a value of this type only leads to an object.
    pub fn is_indirect(&self, ty: Type<'u>) -> bool {
        ty.is_reference() || ty.is_pointer() || self.types.is(ty, Kind::View)
    }

    fn trace(&self, node: &Node<'u>, depth: usize) -> Origin<'u> {
        let (node, whole) = (bare(node), |owner| Origin { owner, is_whole: true });
        let part_of = |base: &Node<'u>| Origin { is_whole: false, ..self.trace(base, depth) };
        let named = node.referenced();
        match (node.kind(), node.expressions().next().map(bare)) {
            (CXCursor_DeclRefExpr, _) if let Some(variable) = named => self.trace_variable(variable, depth),
            (CXCursor_CXXThisExpr, _) => whole(Owner::This(None)),
            (CXCursor_MemberRefExpr, base) if let Some(member) = named => match base {
                _ if member.has_global_storage() => whole(Owner::Global(member)),
                _ if self.is_indirect(member.ty()) => whole(Owner::Behind(named)),
                Some(base) if base.kind() != CXCursor_CXXThisExpr => part_of(base),
                _ => whole(Owner::This(named)),
            },
            (CXCursor_CallExpr, _) => self.trace_call(node, depth),
            (CXCursor_ArraySubscriptExpr, Some(base)) => part_of(base),
            (CXCursor_ConditionalOperator, _) if let [_, arm, _] = &node.children[..] => self.trace(arm, depth),
            (CXCursor_InitListExpr, Some(only)) if node.children.len() == 1 && self.is_indirect(node.ty()) => {
                self.trace(only, depth)
            }
            (CXCursor_InitListExpr | CXCursor_LambdaExpr, _) | (_, None) => whole(Owner::Temporary),
            (_, Some(operand)) => self.trace(operand, depth),
        }
    }

    fn trace_variable(&self, variable: Cursor<'u>, depth: usize) -> Origin<'u> {
        let is_indirect = self.is_indirect(variable.ty());
        let owner = match variable.kind() {
            _ if variable.has_global_storage() => Owner::Global(variable),
            _ if !self.declares(self.subject, variable) => Owner::Capture(variable),
            CXCursor_ParmDecl if is_indirect && !variable.ty().is_rvalue_reference() => Owner::Caller(variable),
            CXCursor_VarDecl if is_indirect => match variable.initialiser().filter(|_| depth < LONGEST_CHAIN) {
                Some(value) => return self.trace(&Node::new(value), depth + 1),
                None => Owner::Behind(Some(variable)),
            },
            CXCursor_ParmDecl | CXCursor_VarDecl => Owner::Local(variable),
            _ => Owner::Behind(Some(variable)),
        };
        Origin { owner, is_whole: true }
    }

    fn trace_call(&self, call: &Node<'u>, depth: usize) -> Origin<'u> {
        let (form, whole) = (CallForm::of(call), |owner| Origin { owner, is_whole: true });
        let result = form.signature().filter(|_| !form.callee.is_some_and(Cursor::is_constructor));
        if !self.is_indirect(result.map_or(call.ty(), Type::result)) {
            return whole(Owner::Temporary);
        }
        let follows = |callee: Cursor<'u>| callee.is_in_system_header() || callee.is_operator();
        match form.object_node().or(form.arguments.first().copied()).filter(|_| form.callee.is_some_and(follows)) {
            Some(operand) if self.tree.model_of_call(&form).is_some_and(|it| it.casts) => self.trace(operand, depth),
            Some(operand) if self.is_shared(bare(operand).ty()) => whole(Owner::Behind(bare(operand).referenced())),
            Some(operand) => Origin { is_whole: false, ..self.trace(operand, depth) },
            None => whole(Owner::Behind(form.callee)),
        }
    }

    /// Whether it is a shared pointer, or a class that only wraps one.
    fn is_shared(&self, ty: Type<'u>) -> bool {
        let shape = self.types.shape(ty);
        shape.is(Kind::Shared)
            || (shape.model.is_none() && matches!(shape.parts[..], [only] if self.types.is(only, Kind::Shared)))
    }
}
