//! The class of each token, for colouring.

use sysm_base::host::navigation::{Category, Highlight};
use sysm_calculus::scope::Role;
use sysm_calculus::token::{Kind, Tokens};

use super::Document;
use super::occurrence::Symbol;

pub(super) fn category_of(role: Role) -> Category {
    match role {
        Role::Parameter(_) => Category::Parameter,
        Role::SelfName => Category::Function,
        Role::Capture | Role::Local => Category::Variable,
    }
}

impl Document {
    /// The words, literals, operators and comments of the file, in source order.
    pub fn highlights(&self) -> Vec<Highlight> {
        let tokens = Tokens::of(self.program.source().text());
        let lexical = tokens.kinds.iter().zip(&tokens.spans).filter_map(|(kind, &span)| match kind {
            Kind::Integer | Kind::Real => Some((span, Category::Number)),
            Kind::String => Some((span, Category::String)),
            _ if kind.is_reserved() => Some((span, Category::Keyword)),
            _ => kind.spelling()?.chars().all(|c| "+-*/%=<>!&|?".contains(c)).then_some((span, Category::Operator)),
        });
        let comments = tokens.comments.iter().map(|&span| (span, Category::Comment));
        let plain = lexical.chain(comments).map(|(span, category)| Highlight { span, category, is_definition: false });
        let names = self.occurrences().iter().map(|occurrence| Highlight {
            span: occurrence.span,
            category: match occurrence.symbol {
                Symbol::Variable { role, .. } => category_of(role),
                Symbol::Function { .. } => Category::Function,
                Symbol::Builtin => Category::Builtin,
                Symbol::Unbound(_) => Category::Variable,
                Symbol::Field => Category::Field,
            },
            is_definition: occurrence.is_definition(),
        });
        let mut highlights: Vec<_> = names.chain(plain).collect();
        highlights.sort_by_key(|highlight| highlight.span);
        highlights.dedup_by_key(|highlight| highlight.span);
        highlights
    }
}
