//! One function or initialiser, with its place in the text.

use std::cell::OnceCell;
use std::rc::Rc;

use sysm_base::Span;

use crate::tree::{Cursor, File, Location, Node, Text, Tree, Type, Types, is_closure};

pub(crate) struct Body<'c, 'u> {
    pub tree: &'u Tree<'u>,
    pub types: &'u Types<'u>,
    /// A function, or the variable or field that an initialiser is of.
    pub subject: &'c Node<'u>,
    pub file: Option<File>,
    pub text: Rc<Text>,
    /// Its code, with any member initialisers.
    pub span: Span,
    pub(super) has_generic_code: OnceCell<bool>,
}

impl<'c, 'u> Body<'c, 'u> {
    pub fn new(tree: &'u Tree<'u>, subject: &'c Node<'u>, extent: Option<(File, Span)>) -> Self {
        let (file, span) = extent.unzip();
        let text = file.map_or_else(|| Rc::new(Text::new(b"")), |file| tree.text(file));
        Body {
            tree,
            types: &tree.types,
            subject,
            file,
            text,
            span: span.unwrap_or_default(),
            has_generic_code: OnceCell::new(),
        }
    }

    /// Its code with its head.
    pub fn whole(&self) -> Span {
        Span::new(self.span_of(self.subject).start.min(self.span.start), self.span.end)
    }

    /// Its code from the end of the name of `variable` on.
    pub fn after(&self, variable: Cursor<'u>) -> Span {
        Span::new(self.name_of(variable).end.min(self.span.end), self.span.end)
    }

    pub fn is_instantiated(&self) -> bool {
        self.tree.index.instantiated.contains(self.subject)
    }

    /// The text of `node`, or the nearest thing to it in this function's file.
    pub fn span_of(&self, node: &Node<'u>) -> Span {
        node.extent().filter(|&(file, _)| Some(file) == self.file).map_or(Span::at(self.span.start), |(_, span)| span)
    }

    pub fn cursor_span(&self, cursor: Cursor<'u>) -> Span {
        self.span_of(&Node::leaf(cursor))
    }

    pub fn name_of(&self, declaration: Cursor<'u>) -> Span {
        let at = declaration.location().filter(|at| Some(at.file) == self.file && !at.is_in_macro);
        at.map_or(Span::at(self.span.start), |at| {
            self.text.from(at.offset).first().map_or(self.span, |token| token.span)
        })
    }

    /// Whether `node` is written in this function's file, outside any macro.
    pub fn is_spelled_out(&self, node: &Cursor<'u>) -> bool {
        let is_own = |at: Location| Some(at.file) == self.file && !at.is_in_macro;
        node.location().is_some_and(is_own) && node.start().is_some_and(is_own)
    }

    /// The class of `this`, which for a lambda is that of the method around it.
    pub fn enclosing_class(&self) -> Option<Type<'u>> {
        let mut scopes = self.subject.scopes();
        scopes.find(|scope| scope.is_class() && !is_closure(*scope)).map(Cursor::ty)
    }
}
