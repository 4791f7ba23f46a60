//! What a lambda captures. libclang doesn't say how, so that is read from the tokens.

use std::rc::Rc;

use clang_sys::*;
use sysm_base::Span;

use crate::tree::{Cursor, File, Node, Text, Type, init_captures, is_closure, is_local};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Reference,
    Copy,
    /// A macro hides which.
    Either,
}

pub(crate) struct Capture<'u> {
    pub variable: Cursor<'u>,
    pub mode: Mode,
    /// Its name in the capture list, if it is a simple capture by copy.
    pub listed: Option<Span>,
    /// It is an init-capture.
    pub is_declared: bool,
}

/// The call operator of a closure takes each capture as one more argument, and then the enclosing `this`.
#[derive(Default)]
pub(crate) struct Closure<'u> {
    pub captures: Vec<Capture<'u>>,
    /// How it captures `this`, if it does.
    pub this: Option<Mode>,
}

/// The lambda of a closure in a library's header, which the index doesn't go into.
pub(super) fn find_lambda(closure: Type<'_>) -> Option<Cursor<'_>> {
    let scope =
        closure.declaration().filter(|&class| is_closure(class))?.parent().filter(|scope| scope.is_function())?;
    let mut pending = vec![scope.definition()?];
    while let Some(cursor) = pending.pop() {
        if cursor.kind() == CXCursor_LambdaExpr && cursor.ty() == closure {
            return Some(cursor);
        }
        pending.extend(cursor.children());
    }
    None
}

impl<'u> Closure<'u> {
    pub fn of(lambda: Cursor<'u>, text_of: impl Fn(File) -> Rc<Text>) -> Self {
        let (node, mut closure) = (Node::new(lambda), Closure::default());
        let is_spelled_out = lambda.start().is_some_and(|start| !start.is_in_macro);
        let extent = if is_spelled_out { lambda.extent() } else { None };
        let text = extent.map(|(file, span)| (text_of(file), span));
        let list =
            text.as_ref().and_then(|(text, span)| text.bracketed(text.within(*span), ",")).map(|(entries, _)| entries);
        let mut entries: Vec<(Vec<&str>, Span)> = Vec::new();
        if let (Some((text, _)), Some(list)) = (&text, &list) {
            entries
                .extend(list.iter().filter_map(|entry| {
                    Some((entry.iter().map(|token| text.of(token)).collect(), entry.last()?.span))
                }));
        }
        let has = |words: &[&str]| entries.iter().any(|(entry, _)| entry == words);
        let has_default = has(&["&"]) != has(&["="]);
        let mode_of = |name: &str| match name {
            _ if has(&[name]) => Mode::Copy,
            _ if has(&["&", name]) => Mode::Reference,

            _ if has_default && has(&["&"]) => Mode::Reference,
            _ if has_default => Mode::Copy,
            // Any other entry may be a pack or a macro.
            _ => Mode::Either,
        };
        for variable in init_captures(lambda) {
            let mode = if variable.ty().is_reference() { Mode::Reference } else { Mode::Copy };
            closure.captures.push(Capture { variable, mode, listed: None, is_declared: true });
        }
        let (mut declared, mut uses_this) = (Vec::new(), has(&["this"]));
        let named = node.children.iter().filter(|child| child.kind() == CXCursor_VariableRef);
        let mut named: Vec<Cursor<'u>> = named.filter_map(|name| name.referenced()).collect();
        for part in node.children.iter().filter(|child| !child.is_expression() && child.kind() != CXCursor_VariableRef)
        {
            part.walk(&mut |inner| match inner.kind() {
                CXCursor_DeclRefExpr => named.extend(inner.referenced()),
                CXCursor_VariableRef
                    if inner.referenced().is_some_and(|variable| variable.location() != inner.location()) =>
                {
                    named.extend(inner.referenced());
                }
                CXCursor_VariableRef => declared.extend(inner.referenced()),
                CXCursor_VarDecl | CXCursor_ParmDecl | CXCursor_UnexposedDecl => declared.push(inner.cursor),
                CXCursor_CXXThisExpr => uses_this = true,
                CXCursor_MemberRefExpr => uses_this |= inner.expressions().next().is_none(),
                _ => {}
            });
        }
        // The implicit variables of a range-based `for` are declared nowhere in the tree.
        let is_within = |variable: Cursor<'u>| {
            let inside = extent.zip(variable.location());
            declared.contains(&variable)
                || inside.is_some_and(|((file, span), at)| file == at.file && span.covers(Span::at(at.offset)))
        };
        for variable in named.into_iter().filter(|&variable| is_local(variable) && !is_within(variable)) {
            if closure.captures.iter().all(|known| known.variable != variable) {
                let name = variable.name();
                let listed = entries.iter().find(|(entry, _)| *entry == [&*name]).map(|&(_, span)| span);
                closure.captures.push(Capture { variable, mode: mode_of(&name), listed, is_declared: false });
            }
        }
        let may_copy = has(&["*", "this"]) || list.is_none();
        if uses_this || has(&["*", "this"]) {
            closure.this = Some(if may_copy { Mode::Either } else { Mode::Reference });
        }
        closure
    }
}
