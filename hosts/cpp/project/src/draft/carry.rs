//! Carrying what is known of one text of a file over to the next.

use std::collections::BTreeMap;
use std::mem::take;
use std::path::Path;

use sysm_base::{Diagnostic, Span};
use sysm_cpp_extract::{Failure, Outlined, Revision};

use crate::report::{CopySite, Detail, FileResult, Verdict};

/// Moves each place in `result` to where it is in the new text.
pub(super) fn shift(result: &mut FileResult, revision: &Revision) {
    let shift = |span: &mut Span| *span = revision.shift(*span);
    for sites in [&mut result.copies, &mut result.declined] {
        for (_, mut site) in take(sites) {
            site.set_edits(Vec::new());
            // The sentence has a line number that may be wrong by now. The chain still gives the place.
            if let Verdict::Stays(_, detail @ Some(Detail::Use(_))) = &mut site.verdict
                && revision.moves_lines()
            {
                *detail = None;
            }
            site.chain.iter_mut().chain([&mut site.span]).chain(&mut site.copied).for_each(shift);
            sites.insert(site.span.start, site);
        }
    }
    for finding in result.findings.iter_mut().chain(&mut result.advice) {
        let related = finding.related.iter_mut().map(|label| &mut label.span);
        related.chain(finding.fix.iter_mut().map(|edit| &mut edit.span)).chain([&mut finding.span]).for_each(shift);
    }
    result.outline.iter_mut().flat_map(|function| [&mut function.span, &mut function.body]).for_each(shift);
}

pub(super) fn edits_in(result: &FileResult, span: Span) -> impl Iterator<Item = &CopySite> {
    result.copies.range(span.start..span.end).map(|(_, copy)| copy).filter(|copy| copy.is_edited())
}

/// Whether the compiler's first error is in this `span` of the file at `path`. One elsewhere may be for a skipped body.
pub(super) fn begins_in(failure: &Failure, path: &Path, span: Span) -> bool {
    failure.errors.iter().flatten().next().is_some_and(|(file, offset)| file == path && span.covers(Span::at(*offset)))
}

/// What `fresh` says of the function in `focus`, and `carried` of the rest. `None` if that function no longer ends
/// where it did, or if an edit in one of the `affected` functions wasn't found again.
pub(super) fn merge(
    mut carried: FileResult,
    fresh: FileResult,
    focus: &Outlined,
    affected: &[Span],
) -> Option<FileResult> {
    let is_outside = |span: Span| !focus.span.covers(span);
    let is_lost = |copy: &CopySite| {
        let is_found = fresh.copies.get(&copy.span.start).is_some_and(|now| now.is_edited() && now.doubt == copy.doubt);
        copy.is_edited() && is_outside(copy.span) && affected.iter().any(|body| body.covers(copy.span)) && !is_found
    };
    if carried.copies.values().any(is_lost) || !fresh.outline.contains(focus) {
        return None;
    }
    let sites = |old: &mut BTreeMap<u32, CopySite>, new: BTreeMap<u32, CopySite>| {
        old.retain(|_, site| is_outside(site.span));
        old.extend(new.into_iter().filter(|(_, site)| !is_outside(site.span)));
    };
    let findings = |old: &mut Vec<Diagnostic>, new: Vec<Diagnostic>| {
        old.retain(|finding| is_outside(finding.span));
        old.extend(new.into_iter().filter(|finding| !is_outside(finding.span)));
    };
    sites(&mut carried.copies, fresh.copies);
    sites(&mut carried.declined, fresh.declined);
    findings(&mut carried.findings, fresh.findings);
    findings(&mut carried.advice, fresh.advice);
    for function in &mut carried.outline {
        function.is_consulted |= fresh.outline.iter().any(|now| now.is_consulted && now.body == function.body);
    }
    Some(carried)
}
