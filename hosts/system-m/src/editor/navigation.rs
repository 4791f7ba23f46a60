//! A document's navigation, as every host gives it.

use sysm_base::host::navigation::{Completion, Highlight, Navigation, OutlineItem, Reference};
use sysm_base::{AnyError, Edit, Span};

use super::Document;

impl Navigation for Document {
    fn describe(&self, offset: u32) -> Option<(Span, Vec<String>)> {
        let market = self.market(offset)?;
        let mut paragraphs = vec![
            format!("`{}`", market.signature),
            format!("Market: supply `{}`; demand `{}`", market.supply, market.demand),
            format!(
                "The body supplies `{}`, demands `{}` and consumes `{}`",
                market.supplied, market.demanded, market.consumed
            ),
        ];
        if market.movable != "{}" {
            paragraphs.push(format!("Its last copies could consume `{}`", market.movable));
        }
        Some((market.span, paragraphs))
    }

    fn references(&self, offset: u32) -> Vec<Reference> {
        Document::references(self, offset)
    }

    fn renamable(&self, offset: u32) -> Result<Span, AnyError> {
        Ok(Document::renamable(self, offset)?)
    }

    fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, AnyError> {
        Ok(Document::rename(self, offset, new)?)
    }

    fn completions(&self, offset: u32) -> Vec<Completion> {
        Document::completions(self, offset)
    }

    fn outline(&self) -> Vec<OutlineItem> {
        Document::outline(self)
    }

    fn highlights(&self) -> Vec<Highlight> {
        Document::highlights(self)
    }

    fn formatted(&self) -> Option<String> {
        Document::formatted(self)
    }
}
