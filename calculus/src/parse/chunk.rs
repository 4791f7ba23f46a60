//! The tokens that one task parses.

use sysm_base::{Source, Span};

use crate::token::Kind;

/// A run of whole top-level statements, which parses by itself.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'t> {
    pub source: &'t Source,
    pub kinds: &'t [Kind],
    pub spans: &'t [Span],
}

impl Chunk<'_> {
    pub fn span(self, tokens: std::ops::Range<usize>) -> Span {
        self.spans[tokens.start].to(self.spans[tokens.end - 1])
    }
}
