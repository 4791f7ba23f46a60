//! Variables and their fields.

use clang_sys::*;
use sysm_calculus::Span;

use crate::clang::{Cursor, Node};
use crate::lower::memory::{Fit, Loc, Locs, Root, Value, WORLD, inside, outside};
use crate::lower::{Input, Lowering};

/// Whether `declaration` is a variable that lives in some function's frame. A structured binding is unexposed.
pub(super) fn is_local(declaration: Cursor<'_>) -> bool {
    let is_in_function = || {
        declaration.parent().is_some_and(|parent| parent.is_function() || parent.kind() == CXCursor_FunctionTemplate)
    };
    match declaration.kind() {
        CXCursor_ParmDecl => true,
        CXCursor_VarDecl => !declaration.has_global_storage(),
        CXCursor_UnexposedDecl => is_in_function(),
        _ => false,
    }
}

impl<'c, 'u> Lowering<'c, 'u> {
    pub(in crate::lower) fn describe(&self, declaration: Cursor<'u>) -> Root<'u> {
        let (name, ty) = (declaration.name(), declaration.ty());
        let at = declaration.location().filter(|at| at.file == self.file && !at.is_in_macro);
        let declared = at.map_or(Span::at(self.span.start), |at| {
            self.text.from(at.offset).first().map_or(self.span, |token| token.span)
        });
        Root {
            name,
            ty: Some(ty.referent().unwrap_or(ty)),
            declaration: Some(declaration),
            declared,
            ..Root::default()
        }
    }

    pub(in crate::lower) fn this(&mut self) -> Value {
        let class = self.function.parent().filter(|class| class.is_class() && !class.name().starts_with("(lambda"));
        let is_method = class.is_some() && self.function.kind() != CXCursor_LambdaExpr;
        // A lambda's `this` is one more capture.
        let input = if is_method { Input::This } else { Input::EnclosingThis };
        let ty = class.filter(|_| is_method).map(Cursor::ty);
        let root = self.memory.referent(input, || Root { name: "this".into(), ty, ..Root::default() });
        self.variable(root, self.span)
    }

    /// The root of a local variable. One that this function didn't declare is a capture.
    pub(super) fn root_of(&mut self, declaration: Cursor<'u>) -> Option<usize> {
        if let Some(&root) = self.memory.variables.get(&declaration) {
            return Some(root);
        }
        let is_lambda = self.function.kind() == CXCursor_LambdaExpr || self.function.name() == "operator()";
        let is_declared_here =
            declaration.location().is_some_and(|at| at.file == self.file && self.span.covers(Span::at(at.offset)));
        (is_lambda && is_local(declaration) && !is_declared_here).then(|| {
            let described = self.describe(declaration);
            let root = self.memory.referent(Input::Capture(declaration), || described);
            self.memory.variables.insert(declaration, root);
            root
        })
    }

    /// The variable `root`, named at `span`. Naming it already uses whatever it points to.
    pub(in crate::lower) fn variable(&mut self, root: usize, span: Span) -> Value {
        self.memory.roots[root].uses.all += 1;
        let entry = &self.memory.roots[root];
        let mut value = match &entry.binding {
            Some(bound) => {
                // A structured binding is a field's own name; a reference only refers.
                let is_direct = bound.is_direct && entry.is_part;
                Value {
                    at: bound.at.clone(),
                    to: bound.to.clone(),
                    is_indirect: bound.is_indirect,
                    is_direct,
                    stand_in: bound.stand_in,
                    ..Value::default()
                }
            }
            None => Value { at: Locs::from([self.memory.whole(root)]), is_direct: true, ..Value::default() },
        };
        if entry.ty.is_none_or(|ty| self.may_hold_pointers(ty)) {
            value.to.extend(self.memory.contents(&value.at));
        }
        self.may_use(&self.memory.reach(&value.to), span);
        Value { name: Some(span), ..value }
    }

    pub(super) fn name(&mut self, node: &Node<'u>) -> Value {
        let span = self.span_of(node);
        let Some(declaration) = node.referenced() else { return Value::default() };
        self.meet(node);
        match self.root_of(declaration) {
            Some(root) => self.variable(root, span),
            None if matches!(declaration.kind(), CXCursor_VarDecl | CXCursor_ParmDecl | CXCursor_UnexposedDecl) => {
                Value { name: Some(span), ..self.dereference(outside(WORLD), node.ty()) }
            }
            None => Value::default(),
        }
    }

    /// The object before the `.` or `->` of a member expression.
    pub(in crate::lower) fn object_of(&mut self, member: &'c Node<'u>) -> Value {
        match member.children.iter().find(|child| child.is_expression()) {
            None => Value { name: Some(self.span_of(member)), ..self.this() },
            Some(base) => match base.ty().pointee() {
                Some(pointee) if base.unwrapped().kind() == CXCursor_CXXThisExpr => {
                    let at = self.evaluate(base).to;
                    Value { name: Some(self.span_of(base)), is_indirect: false, ..self.dereference(at, pointee) }
                }
                Some(pointee) => {
                    let at = self.evaluate(base).to;
                    Value { name: Some(self.span_of(base)), ..self.dereference(at, pointee) }
                }
                None => self.operand(base),
            },
        }
    }

    pub(super) fn member(&mut self, node: &'c Node<'u>) -> Value {
        self.meet(node);
        let Some(field) = node.referenced().filter(|member| member.kind() == CXCursor_FieldDecl) else {
            return if node.children.is_empty() && node.referenced().is_some() {
                self.dereference(outside(WORLD), node.ty())
            } else {
                self.opaque(node)
            };
        };
        let object = self.object_of(node);
        let name = object.name.map(|_| self.span_of(node));
        if field.ty().referent().is_some() {
            self.may_use(&object.at, self.span_of(node));
            return Value { name, ..self.dereference(&inside(object.to) | &outside(WORLD), node.ty()) };
        }
        let is_in_union = field.parent().is_some_and(|owner| owner.kind() == CXCursor_UnionDecl);
        let types = &self.context.types;
        let mut part = |loc: &Loc| match loc.fit {
            // The field doesn't say which of the two it is in.
            Fit::Base if self.memory.places[loc.place].ty.is_some_and(|ty| types.has_base_twice(ty)) => {
                Loc { fit: Fit::Inside, ..*loc }
            }
            Fit::Whole | Fit::Base if !is_in_union => {
                Loc { place: self.memory.field(loc.place, field), fit: Fit::Whole }
            }
            _ => Loc { fit: Fit::Inside, ..*loc },
        };
        let at: Locs = object.at.iter().map(&mut part).collect();
        let stand_in = object.stand_in.map(|loc| part(&loc)).filter(|loc| loc.fit != Fit::Inside);
        // `std::move(x).a` moves the field; the text has no name for the field alone.
        let is_direct = object.is_direct && object.moved_by.is_none() && !field.is_mutable_field();
        let to = if self.may_hold_pointers(node.ty()) { object.to } else { Locs::new() };
        Value { at, to, name, is_direct, stand_in, ..object }
    }
}
