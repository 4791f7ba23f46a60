//! What an editor asks of a file besides its bids.

use crate::{AnyError, Edit, Span};

pub trait Navigation {
    /// The word at `offset` and some paragraphs on it, with source text between backticks.
    fn describe(&self, offset: u32) -> Option<(Span, Vec<String>)>;

    /// Every mention of what is named at `offset`, in source order.
    fn references(&self, offset: u32) -> Vec<Reference>;

    /// The name at `offset`, provided that it can be renamed.
    fn renamable(&self, offset: u32) -> Result<Span, AnyError>;

    fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, AnyError>;

    fn completions(&self, offset: u32) -> Vec<Completion>;

    /// In source order.
    fn outline(&self) -> Vec<OutlineItem>;

    /// In source order.
    fn highlights(&self) -> Vec<Highlight>;

    /// The text in the standard layout, unless it has a syntax error.
    fn formatted(&self) -> Option<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Variable,
    Parameter,
    Field,
    Function,
    Builtin,
    Keyword,
    Number,
    String,
    Comment,
    Operator,
}

/// One classified token. It lies within one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub span: Span,
    pub category: Category,
    pub is_definition: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Completion {
    pub name: String,
    pub category: Category,
}

/// A function or a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    /// The identifier that declares it.
    pub name: Span,
    /// The whole declaration.
    pub span: Span,
    pub category: Category,
    /// The variables of a function.
    pub children: Vec<OutlineItem>,
}

/// One mention of a variable, function or field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub span: Span,
    pub is_write: bool,
    /// Whether this is where it is declared or first assigned. A field may have many such places.
    pub is_definition: bool,
}
