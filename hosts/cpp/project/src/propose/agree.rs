//! One piece of text has to suit every instantiation of it, and every unit that reads it.

use std::collections::{BTreeMap, BTreeSet};

use sysm_base::{Reason, Span};
use sysm_cpp_extract::BodyText;

use crate::report::FileResult;

/// What one or more readings find in a file, with where they have looked.
#[derive(Default)]
pub(super) struct Found {
    pub result: FileResult,
    /// The functions that were read, less those that lie in another, as ends by starts.
    bodies: BTreeMap<u32, u32>,
    /// The offsets where one copies bit by bit.
    trivial_copies: BTreeSet<u32>,
}

impl Found {
    /// Takes the instantiations of the function at `span`, each with the offsets of its copies. An edit has to suit
    /// those in which its text is no such copy.
    pub fn add_function(&mut self, span: Span, instances: &[(&BodyText, BTreeSet<u32>)]) {
        let trivial = |text: &BodyText| BTreeSet::from_iter(text.trivial_copies.iter().copied());
        let common = |one, other| &one & &other;
        let suitable = instances.iter().map(|(text, own)| own | &trivial(text)).reduce(common).unwrap_or_default();
        for offset in instances.iter().flat_map(|(_, own)| own.difference(&suitable)) {
            self.result.copies.entry(*offset).and_modify(|copy| copy.keep(Reason::Instantiations));
        }
        self.trivial_copies.extend(instances.iter().map(|(text, _)| trivial(text)).reduce(common).unwrap_or_default());
        self.add_body(span);
    }

    fn add_body(&mut self, span: Span) {
        if !self.has_read(span) {
            self.bodies.extract_if(span.start..=span.end, |_, end| *end <= span.end).count();
            self.bodies.insert(span.start, span.end);
        }
    }

    fn has_read(&self, span: Span) -> bool {
        self.bodies.range(..=span.start).next_back().is_some_and(|(_, &end)| span.end <= end)
    }

    /// A reading that lacks a site disagrees only if it has the function. It may not instantiate that template.
    fn would_have(&self, site: Span) -> bool {
        self.has_read(site) && !self.trivial_copies.contains(&site.start)
    }

    /// Without the references that would save nothing in any instantiation.
    pub fn finish(mut self) -> FileResult {
        for sites in [&mut self.result.copies, &mut self.result.declined] {
            sites.retain(|_, site| !(site.is_variable() && site.is_cheap));
        }
        self.result
    }

    /// What holds for both.
    pub fn agree(mut self, mut other: Found) -> Self {
        for (offset, copy) in &mut self.result.copies {
            match other.result.copies.remove(offset) {
                Some(other) if other.verdict == copy.verdict || !(copy.is_edited() || other.is_edited()) => {
                    copy.agree_with(&other)
                }
                None if !other.would_have(copy.span) => {}
                _ => copy.keep(Reason::Disagreement),
            }
        }
        for copy in other.result.copies.values_mut().filter(|copy| self.would_have(copy.span)) {
            copy.keep(Reason::Disagreement);
        }
        other.bodies.into_iter().for_each(|(start, end)| self.add_body(Span::new(start, end)));
        self.trivial_copies.extend(other.trivial_copies);
        let FileResult { findings, copies, declined, .. } = &mut self.result;
        findings.extend(other.result.findings);
        copies.extend(other.result.copies);
        declined.extend(other.result.declined);
        declined.retain(|offset, _| !copies.contains_key(offset));
        self
    }
}
