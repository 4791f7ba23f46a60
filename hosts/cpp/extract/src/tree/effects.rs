//! What evaluating an expression does, as far as its calls' models tell.

use std::ops::Range;

use clang_sys::*;
use sysm_models::{Calls, Copies, FunctionModel, Kind};

use crate::tree::{CallForm, Cursor, Node, Tree, Type};

impl<'u> Tree<'u> {
    /// If `call` is a call: the name of its callee, and those of the functions that it gives a library to call at once.
    pub fn called_names<'n>(&self, call: &'n Node<'u>) -> Vec<&'n Node<'u>> {
        let Some((_, form)) = CallForm::of_direct_call(call) else { return Vec::new() };
        let is_argument = |part: &Node<'u>| form.arguments.iter().any(|&argument| std::ptr::eq(argument, part));
        let moves = |it: &&Node<'u>| it.ty().is_class() && self.types.shape(it.ty()).moves_elements();
        let calls_now = || {
            self.model_of_call(&form).is_some_and(|it| it.calls == Some(Calls::Now))
                && !form.arguments.iter().any(moves)
        };
        let names_function = |part: &&Node<'u>| {
            part.unwrapped().kind() != CXCursor_CallExpr
                && part.unwrapped().referenced().is_some_and(Cursor::is_function)
        };
        let called = call.expressions().filter(names_function).filter(|part| !is_argument(part) || calls_now());
        called.map(Node::unwrapped).collect()
    }

    /// The objects that a library call builds in a `holder`, each with the positions of the arguments that it takes.
    pub fn built_by(
        &self,
        model: &FunctionModel,
        holder: Type<'u>,
        parameters: &[Type<'u>],
    ) -> Vec<(Type<'u>, Range<usize>)> {
        let count = parameters.len();
        let (shape, parts) = (self.types.shape(holder), holder.template_arguments());
        let start = match model.copies {
            Some(Copies::Each) if parts.len() == count => {
                return parts.into_iter().zip(0..).map(|(part, at)| (part, at..at + 1)).collect();
            }
            Some(Copies::Emplaced) => 0,
            Some(Copies::EmplacedAt) => 1,
            _ => return Vec::new(),
        };
        // In a piecewise construction, or with a hint that the model doesn't mention, the arguments don't line up with
        // the parts.
        let is_piecewise =
            parameters.iter().any(|&ty| self.types.is(ty, Kind::Plain) && ty.remove_cvref().fields().is_empty());
        let has_hint = parameters.get(start).is_some_and(|first| first.is_class());
        match parts[..] {
            _ if is_piecewise || has_hint || count < start => Vec::new(),
            [key, value, ..] if shape.is_map() && count > start + 1 => {
                vec![(key, start..start + 1), (value, start + 1..count)]
            }
            _ if shape.is_map() => Vec::new(),
            // Which alternative of a variant is made doesn't show in its arguments.
            [first, ..] if !shape.is(Kind::Wrapper) || parts.len() == 1 || self.types.is(parts[1], Kind::Container) => {
                vec![(first, start..count)]
            }
            _ => Vec::new(),
        }
    }

    /// Whether `function` is a copy constructor, or makes an object from a const reference to one of its bases.
    pub fn may_copy(&self, function: Cursor<'u>) -> bool {
        let is_base =
            |ty: Type<'u>, class: Cursor<'u>| self.types.class_and_bases(class.ty())[1..].contains(&ty.remove_cvref());
        function.is_copy_constructor()
            || (function.is_constructor()
                && matches!((&function.ty().parameters()[..], function.class()), (&[from], Some(class))
                    if from.is_const_reference() && !from.is_rvalue_reference() && is_base(from, class)))
    }

    /// Whether evaluating `node` has no side effects. It may call the program's const methods only if `trusts_const`.
    pub fn only_reads(&self, node: &Node<'u>, trusts_const: bool) -> bool {
        !node.any(&|part| match part.kind() {
            CXCursor_CallExpr => !part.referenced().is_some_and(|callee| {
                (trusts_const && callee.is_const_method()) || (callee.is_function() && self.is_harmless(part, callee))
            }),
            CXCursor_BinaryOperator => part.binary_operator() == CXBinaryOperator_Assign,
            CXCursor_UnaryOperator => {
                (CXUnaryOperator_PostInc..=CXUnaryOperator_PreDec).contains(&part.unary_operator())
            }
            CXCursor_CompoundAssignOperator | CXCursor_CXXNewExpr | CXCursor_CXXDeleteExpr | CXCursor_StmtExpr => true,
            _ => false,
        })
    }

    fn is_harmless(&self, call: &Node<'u>, callee: Cursor<'u>) -> bool {
        let parameters = callee.ty().parameters();
        let form = CallForm::of(call);
        let involves_program = form.arguments.iter().any(|argument| self.involves_program(argument.ty()));
        if callee.is_copy_constructor() {
            return !self.types.traits(call.ty()).is_custom();
        }
        self.model(callee, form.object_type(), form.arity()).is_some_and(|model| {
            let takes = callee.is_constructor() && parameters.iter().any(|ty| ty.is_rvalue_reference());
            model.only_reads() && !(involves_program || takes || model.casts)
        })
    }
}
