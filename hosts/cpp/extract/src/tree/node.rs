//! A cursor with all that is below it, read once.

use std::cell::OnceCell;
use std::ops::Deref;

use clang_sys::*;
use sysm_base::Span;

use crate::tree::{Cursor, File, Type};

/// A cursor with all below it, but for mere mentions of types, templates and namespaces.
pub(crate) struct Node<'u> {
    pub cursor: Cursor<'u>,
    pub children: Vec<Node<'u>>,
    /// It mentions a type or a template, which isn't among its children.
    pub names_type: bool,
    ty: Type<'u>,
    extent: OnceCell<Option<(File, Span)>>,
}

impl<'u> Deref for Node<'u> {
    type Target = Cursor<'u>;

    fn deref(&self) -> &Cursor<'u> {
        &self.cursor
    }
}

impl<'u> Node<'u> {
    pub fn new(cursor: Cursor<'u>) -> Self {
        let mut node = Node::leaf(cursor);
        for child in cursor.children() {
            match child.kind() {
                CXCursor_TypeRef | CXCursor_TemplateRef => node.names_type = true,
                CXCursor_NamespaceRef => {}
                _ => node.children.push(Node::new(child)),
            }
        }
        node
    }

    /// Without what is below it.
    pub fn leaf(cursor: Cursor<'u>) -> Self {
        Node { cursor, children: Vec::new(), names_type: false, ty: cursor.ty(), extent: OnceCell::new() }
    }

    pub fn ty(&self) -> Type<'u> {
        self.ty
    }

    pub fn extent(&self) -> Option<(File, Span)> {
        *self.extent.get_or_init(|| self.cursor.extent())
    }

    /// The one expression within parentheses or an implicit conversion.
    pub fn wrapped(&self) -> Option<&Self> {
        match (self.kind(), &self.children[..]) {
            (CXCursor_ParenExpr | CXCursor_UnexposedExpr, [inner]) if inner.is_expression() => Some(inner),
            _ => None,
        }
    }

    /// libclang shows nothing of a default argument.
    pub fn is_default_argument(&self) -> bool {
        self.kind() == CXCursor_UnexposedExpr && self.children.is_empty()
    }

    /// The declaration that it names, if it is a plain name.
    pub fn named(&self) -> Option<Cursor<'u>> {
        if self.kind() == CXCursor_DeclRefExpr { self.referenced() } else { None }
    }

    pub fn count(&self, test: impl Fn(&Self) -> bool) -> usize {
        let mut count = 0;
        self.walk(&mut |node| count += usize::from(test(node)));
        count
    }

    /// How often it and its parts name `variable`, in capture lists too.
    pub fn mentions_of(&self, variable: Cursor<'u>) -> usize {
        self.count(|node| {
            matches!(node.kind(), CXCursor_DeclRefExpr | CXCursor_VariableRef) && node.referenced() == Some(variable)
        })
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.any(test))
    }

    pub fn unwrapped(&self) -> &Self {
        std::iter::successors(Some(self), |node| node.wrapped()).last().unwrap_or(self)
    }

    pub fn expressions(&self) -> impl DoubleEndedIterator<Item = &Self> + Clone {
        self.children.iter().filter(|child| child.is_expression())
    }

    pub fn walk<'n>(&'n self, visit: &mut impl FnMut(&'n Self)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}

/// The variable or the field of a class type that `node` names, unless that is a reference.
pub(crate) fn object_named<'u>(node: &Node<'u>) -> Option<Cursor<'u>> {
    let node = node.unwrapped();
    let named = node.referenced().filter(|_| matches!(node.kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr))?;
    named.ty().is_class().then_some(named)
}
