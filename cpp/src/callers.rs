//! The calls that a change to a parameter's type would reach.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clang::{Cursor, File, Node};
use crate::context::Context;

#[derive(Default)]
pub(crate) struct Callers<'u> {
    calls: FxHashMap<Cursor<'u>, Vec<Cursor<'u>>>,
    /// The places in the source files of the names whose meaning is known. Those in a template or under an `#if` may not be.
    pub resolved: FxHashSet<(File, u32)>,
    /// The function templates of system headers, which a call may find through its arguments.
    pub library_templates: FxHashSet<String>,
}

impl<'u> Callers<'u> {
    pub fn of(context: &Context<'u>) -> Self {
        let mut callers = Callers::default();
        let in_source = |cursor: Cursor<'u>| cursor.location().filter(|at| context.sources.contains(&at.file));
        let (mut library, mut pending): (Vec<_>, Vec<_>) =
            context.unit.root().children().into_iter().partition(|child| child.is_in_system_header());
        while let Some(cursor) = library.pop() {
            match cursor.kind() {
                CXCursor_Namespace | CXCursor_LinkageSpec => library.extend(cursor.children()),
                CXCursor_FunctionTemplate => callers.library_templates.extend([cursor.name()]),
                _ => {}
            }
        }
        pending.retain(|&cursor| in_source(cursor).is_some() || context.index.instantiated.contains(&cursor));
        while let Some(cursor) = pending.pop() {
            let named = cursor.referenced().filter(|named| named.kind() != CXCursor_OverloadedDeclRef);
            match named {
                Some(callee) if cursor.kind() == CXCursor_CallExpr => {
                    callers.calls.entry(callee.canonical()).or_default().push(cursor)
                }
                Some(_) => callers.resolved.extend(in_source(cursor).map(|at| (at.file, at.offset))),
                None => {}
            }
            pending.extend(cursor.children());
        }
        callers
    }

    /// Whether no call counts on the argument at `position` being moved from, or copied before another operand changes it.
    pub fn allow_reference(&self, context: &Context<'u>, function: Cursor<'u>, position: usize) -> bool {
        self.calls.get(&function.canonical()).into_iter().flatten().all(|&call| {
            let call = Node::new(call);
            let index = call.children.len().saturating_sub(call.argument_count()) + position;
            let Some(argument) = call.children.get(index) else { return false };
            let maker = argument.unwrapped().referenced();
            let takes = maker.is_some_and(Cursor::is_move_constructor);
            let is_temporary = !takes
                && !argument.is_default_argument()
                && maker.is_some_and(|maker| maker.is_function() && !maker.is_copy_constructor());
            let mut others = call.children.iter().enumerate().filter(|&(at, _)| at != index);
            !takes && (is_temporary || others.all(|(_, other)| context.only_reads(other, false)))
        })
    }
}

impl<'u> Context<'u> {
    /// Whether evaluating `node` writes nothing, and runs none of the program's functions but, if trusted, const methods.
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
        let form = crate::describe::Form::of(call);
        let involves_program = form
            .arguments
            .iter()
            .any(|argument| self.types.involved(argument.ty()).iter().any(|&ty| self.is_readable(ty)));
        if callee.is_copy_constructor() {
            return self.types.traits(call.ty()).obstacle.is_none();
        }
        self.model(callee, form.object_type(), form.arity()).is_some_and(|model| {
            let takes = callee.kind() == CXCursor_Constructor && parameters.iter().any(|ty| ty.is_rvalue_reference());
            model.only_reads() && !(involves_program || takes || model.casts)
        })
    }
}
