//! From a name to its other mentions.

use sysm_base::Span;
use sysm_base::host::bids::touches;
use sysm_base::host::navigation::Reference;

use super::Document;
use super::occurrence::{Occurrence, Usage, occurrences};

impl Document {
    /// Every mention of what is named at `offset`, in source order. Fields match by name, throughout the file.
    pub fn references(&self, offset: u32) -> Vec<Reference> {
        let reference = |each: &Occurrence| Reference {
            span: each.span,
            is_write: !matches!(each.usage, Usage::Read | Usage::ShortSource(_)),
            is_definition: each.is_definition(),
        };
        self.occurrence_at(offset).into_iter().flat_map(|found| self.namesakes(found)).map(reference).collect()
    }

    pub(super) fn occurrences(&self) -> &[Occurrence] {
        self.occurrences.get_or_init(|| occurrences(&self.program))
    }

    pub(super) fn occurrence_at(&self, offset: u32) -> Option<&Occurrence> {
        let all = self.occurrences();
        all.get(all.partition_point(|each| each.span.end < offset)).filter(|each| touches(each.span, Span::at(offset)))
    }

    /// The occurrences that stand for the same thing as `one`.
    pub(super) fn namesakes<'a>(&'a self, one: &'a Occurrence) -> impl Iterator<Item = &'a Occurrence> {
        let name = self.program.text(one.span);
        self.occurrences().iter().filter(move |each| each.symbol == one.symbol && self.program.text(each.span) == name)
    }
}
