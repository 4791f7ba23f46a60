//! One piece of text has to suit every instantiation of it, and every unit that reads it.

use std::collections::{BTreeMap, BTreeSet};

use sysm_base::{Reason, Span};
use sysm_cpp_extract::BodyText;

use crate::report::{CopySite, FileResult};

/// What one or more readings find in a file, with where they have looked.
#[derive(Default)]
pub(super) struct Found<'f> {
    pub result: FileResult,
    /// The functions that were read, less those that lie in another, by their starts. Each has its end and its unit.
    bodies: BTreeMap<u32, (u32, &'f str)>,
    /// The offsets where one copies bit by bit.
    trivial_copies: BTreeSet<u32>,
}

impl<'f> Found<'f> {
    /// Takes the instantiations of the function at `span` in `unit`, each with the offsets of its copies. An edit has to
    /// suit those in which its text is no such copy.
    pub fn add_function(&mut self, span: Span, unit: &'f str, instances: &[(&BodyText, BTreeSet<u32>)]) {
        let trivial = |text: &BodyText| BTreeSet::from_iter(text.trivial_copies.iter().copied());
        let common = |one, other| &one & &other;
        let suitable = instances.iter().map(|(text, own)| own | &trivial(text)).reduce(common).unwrap_or_default();
        for offset in instances.iter().flat_map(|(_, own)| own.difference(&suitable)) {
            let lacks_it = |(text, own): &&(&BodyText, BTreeSet<u32>)| {
                !own.contains(offset) && !text.trivial_copies.contains(offset)
            };
            let other = instances.iter().find(lacks_it).and_then(|(text, _)| text.instance.as_deref());
            let cause = other.map(|other| self.dissent(other, *offset));
            self.result.copies.entry(*offset).and_modify(|copy| copy.keep_for(Reason::Instantiations, cause));
        }
        self.trivial_copies.extend(instances.iter().map(|(text, _)| trivial(text)).reduce(common).unwrap_or_default());
        self.add_body(span, unit);
    }

    /// Why `reader` lacks the edit at `offset`.
    fn dissent(&self, reader: &str, offset: u32) -> String {
        match self.result.declined.get(&offset).and_then(CopySite::reason) {
            Some(reason) => format!("in `{reader}`, {}", reason.text()),
            None => format!("`{reader}` has no such copy here, so the edit would mean something else there"),
        }
    }

    fn add_body(&mut self, span: Span, unit: &'f str) {
        if self.reader_of(span).is_none() {
            self.bodies.extract_if(span.start..=span.end, |_, (end, _)| *end <= span.end).count();
            self.bodies.insert(span.start, (span.end, unit));
        }
    }

    fn reader_of(&self, span: Span) -> Option<&'f str> {
        let (_, &(end, unit)) = self.bodies.range(..=span.start).next_back()?;
        (span.end <= end).then_some(unit)
    }

    /// A reading that lacks a site disagrees only if it has the function. It may not instantiate that template.
    fn veto(&self, copy: &mut CopySite) {
        if let Some(unit) = self.reader_of(copy.span).filter(|_| !self.trivial_copies.contains(&copy.span.start)) {
            copy.keep_for(Reason::Disagreement, Some(self.dissent(unit, copy.span.start)));
        }
    }

    /// Without the references that would save nothing in any instantiation.
    pub fn finish(mut self) -> FileResult {
        for sites in [&mut self.result.copies, &mut self.result.declined] {
            sites.retain(|_, site| !(site.is_variable() && site.is_cheap));
        }
        self.result
    }

    /// What holds for both.
    pub fn agree(mut self, mut other: Found<'f>) -> Self {
        for (offset, copy) in &mut self.result.copies {
            match other.result.copies.remove(offset) {
                Some(own) if own.verdict == copy.verdict || !(copy.is_edited() && own.is_edited()) => {
                    copy.agree_with(&own)
                }
                Some(_) => {
                    let cause = other.reader_of(copy.span).map(|unit| format!("`{unit}` needs another edit"));
                    copy.keep_for(Reason::Disagreement, cause);
                }
                None => other.veto(copy),
            }
        }
        other.result.copies.values_mut().for_each(|copy| self.veto(copy));
        other.bodies.into_iter().for_each(|(start, (end, unit))| self.add_body(Span::new(start, end), unit));
        self.trivial_copies.extend(other.trivial_copies);
        let FileResult { findings, copies, declined, .. } = &mut self.result;
        findings.extend(other.result.findings);
        copies.extend(other.result.copies);
        declined.extend(other.result.declined);
        declined.retain(|offset, _| !copies.contains_key(offset));
        self
    }
}
