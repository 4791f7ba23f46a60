//! A document's navigation, as every host gives it.

use sysm_base::host::navigation::{Completion, Highlight, Navigation, OutlineItem, Reference};
use sysm_base::{AnyError, Edit, Span};

use super::Document;
use super::occurrence::{Occurrence, Usage};

impl Navigation for Document {
    fn describe(&self, offset: u32) -> Option<(Span, Vec<String>)> {
        self.manual_entry(offset).or_else(|| self.market(offset))
    }

    /// Fields match by name, throughout the file.
    fn references(&self, offset: u32) -> Vec<Reference> {
        let reference = |each: &Occurrence| Reference {
            span: each.span,
            is_write: !matches!(each.usage, Usage::Read | Usage::ShortSource(_)),
            is_definition: each.is_definition(),
        };
        self.occurrence_at(offset).into_iter().flat_map(|found| self.namesakes(found)).map(reference).collect()
    }

    fn renamable(&self, offset: u32) -> Result<Span, AnyError> {
        Ok(self.rename_target(offset)?.span)
    }

    fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, AnyError> {
        Ok(Document::rename(self, offset, new)?)
    }

    fn completions(&self, offset: u32) -> Vec<Completion> {
        Document::completions(self, offset)
    }

    fn outline(&self) -> Vec<OutlineItem> {
        self.outline_of(None)
    }

    fn highlights(&self) -> Vec<Highlight> {
        Document::highlights(self)
    }

    fn formatted(&self) -> Option<String> {
        self.refusal.is_none().then(|| self.program.formatted())?
    }
}
