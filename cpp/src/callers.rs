//! The calls that a change to a parameter's type would reach.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clang::{Cursor, File, Node, Unit};
use crate::index::Index;
use crate::syntax;

#[derive(Default)]
pub(crate) struct Callers<'u> {
    calls: FxHashMap<Cursor<'u>, Vec<Cursor<'u>>>,
    /// The offsets in the source file of the names whose meaning is known. Those in a template or under an `#if` may not be.
    pub resolved: FxHashSet<u32>,
    /// The function templates of system headers, which a call may find through its arguments.
    pub library_templates: FxHashSet<String>,
}

impl<'u> Callers<'u> {
    pub fn of(unit: &'u Unit, index: &Index<'u>, file: Option<File>) -> Self {
        let mut callers = Callers::default();
        let (mut library, mut pending): (Vec<_>, Vec<_>) =
            unit.root().children().into_iter().partition(|child| child.is_in_system_header());
        while let Some(cursor) = library.pop() {
            match cursor.kind() {
                CXCursor_Namespace | CXCursor_LinkageSpec => library.extend(cursor.children()),
                CXCursor_FunctionTemplate => callers.library_templates.extend([cursor.name()]),
                _ => {}
            }
        }
        pending.retain(|cursor| cursor.location().map(|at| at.file) == file);
        pending.extend(&index.instantiated);
        while let Some(cursor) = pending.pop() {
            let named = cursor.referenced().filter(|named| named.kind() != CXCursor_OverloadedDeclRef);
            match named {
                Some(callee) if cursor.kind() == CXCursor_CallExpr => {
                    callers.calls.entry(callee.canonical()).or_default().push(cursor)
                }
                Some(_) => {
                    callers.resolved.extend(cursor.location().filter(|at| Some(at.file) == file).map(|at| at.offset))
                }
                None => {}
            }
            pending.extend(cursor.children());
        }
        callers
    }

    /// Whether no call counts on the argument at `position` being moved from, or copied before another operand changes it.
    pub fn allow_reference(&self, function: Cursor<'u>, position: usize) -> bool {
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
            !takes && (is_temporary || others.all(|(_, other)| syntax::only_reads(other)))
        })
    }
}
