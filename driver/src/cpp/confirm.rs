//! The compiler's last word: edits count only if each unit still compiles with them and has no new warning, each
//! move is one, and each reference leaves its function calling the same overloads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sysm_calculus::{Edit, Span};
use sysm_cpp::{BodyText, ExtractedFile, Failure};
use sysm_facts::Reason;

use super::project::{File, Included, Reading, Unit};
use super::{CopySite, FileResult, Job, Verdict};

/// A unit is compiled at most this often. What is still wrong the last time costs all its edits.
const ROUNDS: usize = 4;

type Results = BTreeMap<PathBuf, FileResult>;

/// The copy at this offset of this file stays.
type Rejection<'p> = (&'p Path, u32, Reason);

pub(super) fn by_compiling(units: &[Unit], files: &BTreeMap<PathBuf, File>, results: &mut Results) {
    let mut pending: Vec<&Unit> = units.iter().collect();
    for round in 1..=ROUNDS {
        let try_unit = |&unit: &&'_ Unit| {
            Trial::of(unit, files, results)
                .run(round == ROUNDS)
                .into_iter()
                .map(|(path, offset, reason)| (path.to_owned(), offset, reason))
                .collect()
        };
        let rejections: Vec<Vec<(PathBuf, u32, Reason)>> = pending.par_iter().with_max_len(1).map(try_unit).collect();
        let is_unsettled = |rejections: &Vec<(PathBuf, u32, Reason)>| {
            rejections.iter().any(|&(.., reason)| reason != Reason::StillCopies)
        };
        pending = pending
            .into_iter()
            .zip(&rejections)
            .filter(|(_, found)| is_unsettled(found))
            .map(|(unit, _)| unit)
            .collect();
        for (path, offset, reason) in rejections.into_iter().flatten() {
            results
                .get_mut(&path)
                .and_then(|result| result.copies.get_mut(&offset))
                .into_iter()
                .for_each(|copy| copy.keep(reason));
        }
    }
}

/// One file of a unit, with the edits that it is to get.
struct Edited<'t> {
    path: &'t Path,
    fingerprint: u64,
    reading: &'t Reading,
    warnings: &'t [(u32, String)],
    result: &'t FileResult,
    /// All are insertions. They are in order, each with how many bytes have been inserted up to its end.
    edits: Vec<(Edit, u32)>,
}

struct Trial<'t> {
    unit: &'t Unit,
    files: Vec<Edited<'t>>,
}

impl<'t> Trial<'t> {
    fn of(unit: &'t Unit, files: &'t BTreeMap<PathBuf, File>, results: &'t Results) -> Self {
        let edited = |Included { path, reading, warnings }: &'t Included| {
            let (file, result) = (files.get(path)?, results.get(path)?);
            let mut edits = result.edits(&file.text.as_ref()?.0);
            edits.sort_by_key(|edit| edit.span.start);
            let totals = edits.iter().scan(0, |total, edit| {
                *total += edit.text.len() as u32;
                Some(*total)
            });
            let edits: Vec<_> = edits.iter().cloned().zip(totals).collect();
            (!edits.is_empty()).then_some(Edited {
                path,
                fingerprint: file.fingerprint,
                reading,
                warnings,
                result,
                edits,
            })
        };
        Trial { unit, files: unit.files.iter().filter_map(edited).collect() }
    }

    fn run(&self, is_last: bool) -> Vec<Rejection<'t>> {
        if self.files.is_empty() {
            return Vec::new();
        }
        let trial = self.files.iter().map(|file| {
            (file.path.to_owned(), file.fingerprint, file.edits.iter().map(|(edit, _)| edit.clone()).collect())
        });
        let job = Job {
            trial: trial.collect(),
            headers: self.files.iter().map(|file| file.path.to_owned()).collect(),
            ..self.unit.job.clone()
        };
        let rejections = match self.unit.worker.as_ref().map_or_else(|| job.run(), |worker| worker.run(&job)) {
            Ok(unit) => {
                let pairs = self
                    .files
                    .iter()
                    .map(|file| (file, unit.extracted.files.iter().find(|after| after.path == file.path)));
                pairs
                    .flat_map(|(file, after)| {
                        after.map_or_else(|| file.reject(|_| true, Reason::BreaksBuild), |after| file.compare(after))
                    })
                    .collect()
            }
            Err(failure) => self.blame(&failure),
        };
        match rejections.iter().find(|&&(.., reason)| is_last && reason != Reason::StillCopies) {
            Some(&(.., reason)) => self.files.iter().flat_map(|file| file.reject(|_| true, reason)).collect(),
            None => rejections,
        }
    }

    /// The edits in the functions that have errors, or else the references anywhere, or else all.
    fn blame(&self, failure: &Failure) -> Vec<Rejection<'t>> {
        let each = |reject: &dyn Fn(&Edited<'t>) -> Vec<Rejection<'t>>| {
            Some(self.files.iter().flat_map(reject).collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        let near_errors = |file: &Edited<'t>| {
            let has_error = |text: &&BodyText| {
                failure
                    .errors
                    .iter()
                    .any(|(path, at)| path == file.path && file.shifted_span(text.span).covers(Span::at(*at)))
            };
            file.bodies()
                .filter(has_error)
                .flat_map(|text| file.reject_within(text.span, Reason::BreaksBuild))
                .collect()
        };
        each(&near_errors)
            .or_else(|| each(&|file| file.reject(is_reference, Reason::BreaksBuild)))
            .or_else(|| each(&|file| file.reject(|_| true, Reason::BreaksBuild)))
            .unwrap_or_default()
    }
}

fn is_reference(copy: &CopySite) -> bool {
    matches!(copy.verdict, Verdict::Alias(_))
}

impl<'t> Edited<'t> {
    fn bodies(&self) -> impl Iterator<Item = &'t BodyText> + use<'t> {
        self.reading.iter().map(|(_, text)| text)
    }

    /// Where the byte at `offset` is after the edits.
    fn shifted(&self, offset: u32) -> u32 {
        let before = self.edits.partition_point(|(edit, _)| edit.span.start <= offset);
        offset + before.checked_sub(1).map_or(0, |last| self.edits[last].1)
    }

    fn shifted_span(&self, span: Span) -> Span {
        Span::new(self.shifted(span.start), self.shifted(span.end.max(span.start + 1) - 1) + 1)
    }

    fn reject(&self, is_wrong: impl Fn(&CopySite) -> bool, reason: Reason) -> Vec<Rejection<'t>> {
        let wrong = self.result.copies.values().filter(|copy| copy.is_edited() && is_wrong(copy));
        wrong.map(|copy| (self.path, copy.span.start, reason)).collect()
    }

    /// The references within `span`, which are the likelier cause, or else its moves.
    fn reject_within(&self, span: Span, reason: Reason) -> Vec<Rejection<'t>> {
        let references = self.reject(|copy| span.covers(copy.span) && is_reference(copy), reason);
        if references.is_empty() { self.reject(|copy| span.covers(copy.span), reason) } else { references }
    }

    fn compare(&self, after: &ExtractedFile) -> Vec<Rejection<'t>> {
        let moved: std::collections::BTreeSet<u32> =
            after.bodies.iter().flat_map(|(_, text)| &text.moves).map(|written| written.name.start).collect();
        let mut rejections = self
            .reject(|copy| !is_reference(copy) && !moved.contains(&self.shifted(copy.span.start)), Reason::StillCopies);
        let overloads: std::collections::BTreeSet<_> =
            after.bodies.iter().map(|(_, text)| (text.span.end, text.overloads)).collect();
        for text in self.bodies().filter(|text| text.overloads.is_some()) {
            if !overloads.contains(&(self.shifted_span(text.span).end, text.overloads)) {
                rejections
                    .extend(self.reject(|copy| text.span.covers(copy.span) && is_reference(copy), Reason::Changed));
            }
        }
        let mut old: Vec<(Option<Span>, &String)> =
            self.warnings.iter().map(|(at, option)| (self.around(self.shifted(*at)), option)).collect();
        for (at, option) in &after.warnings {
            let around = self.around(*at);
            match old.iter().position(|&known| known == (around, option)) {
                Some(known) => drop(old.swap_remove(known)),
                None => {
                    rejections.extend(self.reject_within(around.unwrap_or(Span::new(0, u32::MAX)), Reason::AddsWarning))
                }
            }
        }
        rejections
    }

    /// The smallest function that has the edited text's byte at `offset`.
    fn around(&self, offset: u32) -> Option<Span> {
        let spans =
            self.bodies().map(|text| text.span).filter(|&span| self.shifted_span(span).covers(Span::at(offset)));
        spans.min_by_key(|span| span.end - span.start)
    }
}
