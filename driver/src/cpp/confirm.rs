//! The compiler's last word: edits count only if each unit still compiles with them and has no new warning, each
//! move is one, and each reference leaves its function calling the same overloads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sysm_calculus::{Edit, Span};
use sysm_cpp::{BodyText, Failure};
use sysm_facts::Reason;

use super::link::{Included, Linked, LinkedUnit, Reading};
use super::packed::{Packed, decode, unpack};
use super::{CopySite, FileResult, Job, Progress, Stage, Verdict};

/// A unit is compiled at most this often. What is still wrong the last time costs all its edits.
const ROUNDS: usize = 4;

type Results = BTreeMap<PathBuf, FileResult>;

/// The copy at this offset of this file stays.
type Rejection<'p> = (&'p Path, u32, Reason);

/// Keeps the copies whose edits fail. Gives the units on which the compiler gave no answer, each with the reason.
pub(super) fn by_compiling(
    linked: &Linked<'_>,
    results: &mut Results,
    progress: &dyn Progress,
) -> Vec<(PathBuf, String)> {
    let (mut pending, mut unconfirmed) = (Vec::from_iter(&linked.units), Vec::new());
    for round in 1..=ROUNDS {
        let trials = pending.iter().map(|&unit| (unit, Trial::of(unit, linked, results)));
        let trials = Vec::from_iter(trials.filter(|(_, trial)| !trial.files.is_empty()));
        if trials.is_empty() {
            break;
        }
        progress.begin(Stage::Confirming, trials.len());
        let run = |(unit, trial): &(_, Trial<'_>)| {
            let (rejections, trouble) = match trial.run(round == ROUNDS) {
                Ok(rejections) => (rejections, None),
                Err(trouble) => (trial.reject(|_| true, Reason::Unconfirmed), Some(trouble)),
            };
            progress.advance();
            (
                *unit,
                Vec::from_iter(rejections.into_iter().map(|(path, at, reason)| (path.to_owned(), at, reason))),
                trouble,
            )
        };
        let answers: Vec<(&LinkedUnit<'_>, Vec<_>, Option<String>)> =
            trials.par_iter().with_max_len(1).map(run).collect();
        pending.clear();
        for (unit, rejections, trouble) in answers {
            let file = &unit.unit.job.command.file;
            unconfirmed.extend(trouble.map(|reason| (file.clone(), format!("its edits weren't confirmed: {reason}"))));
            pending.extend(rejections.iter().any(|&(.., reason)| reason != Reason::StillCopies).then_some(unit));
            for (path, offset, reason) in rejections {
                let copy = results.get_mut(&path).and_then(|result| result.copies.get_mut(&offset));
                copy.into_iter().for_each(|copy| copy.keep(reason));
            }
        }
    }
    unconfirmed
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
    unit: &'t LinkedUnit<'t>,
    files: Vec<Edited<'t>>,
}

impl<'t> Trial<'t> {
    fn of(unit: &'t LinkedUnit<'t>, linked: &'t Linked<'t>, results: &'t Results) -> Self {
        let edited = |Included { path, reading, warnings }: &'t Included<'t>| {
            let (file, result) = (linked.files.get(path)?, results.get(*path).filter(|result| result.has_edits())?);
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

    fn run(&self, is_last: bool) -> Result<Vec<Rejection<'t>>, String> {
        let trial = self.files.iter().map(|file| {
            (file.path.to_owned(), file.fingerprint, file.edits.iter().map(|(edit, _)| edit.clone()).collect())
        });
        let unit = self.unit.unit;
        let job = Job {
            trial: trial.collect(),
            tried_on: unit.result.identity,
            headers: self.files.iter().map(|file| file.path.to_owned()).collect(),
            refs: self.files.iter().any(|file| file.result.copies.values().any(is_reference)),
            ..unit.job.clone()
        };
        let rejections = match unit.result.worker.as_ref().map_or_else(|| job.run(), |worker| worker.run(&job)) {
            Ok(after) => unpack(&after.packed_facts(&job)?, |packed| self.compare(&after.files, packed))
                .ok_or("its facts can't be decoded")?,
            Err(failure) if failure.errors.is_empty() => return Err(failure.reason),
            Err(failure) => self.blame(&failure),
        };
        Ok(match rejections.iter().find(|&&(.., reason)| is_last && reason != Reason::StillCopies) {
            Some(&(.., reason)) => self.reject(|_| true, reason),
            None => rejections,
        })
    }

    fn reject(&self, is_wrong: fn(&CopySite) -> bool, reason: Reason) -> Vec<Rejection<'t>> {
        self.files.iter().flat_map(|file| file.reject(is_wrong, reason)).collect()
    }

    /// The references, which are the likelier cause, or else all.
    fn reject_likeliest(&self, reason: Reason) -> Vec<Rejection<'t>> {
        Some(self.reject(is_reference, reason))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.reject(|_| true, reason))
    }

    fn compare(&self, paths: &[(PathBuf, u64)], after: Packed<'_>) -> Option<Vec<Rejection<'t>>> {
        let mut rejections = Vec::new();
        for file in &self.files {
            rejections.extend(match paths.iter().zip(&after.files).find(|((path, _), _)| path == file.path) {
                Some((_, after)) => file.compare(&decode::<Vec<BodyText>>(after.texts)?, &after.warnings),
                None => file.reject(|_| true, Reason::BreaksBuild),
            });
        }
        // A new warning may be far from its edit, such as in a template that now has other arguments.
        let is_more = |(option, count): (&String, &usize)| Some(count) > self.unit.warning_counts.get(option);
        if after.warning_counts.iter().any(is_more)
            && rejections.iter().all(|&(.., reason)| reason == Reason::StillCopies)
        {
            rejections.extend(self.reject_likeliest(Reason::AddsWarning));
        }
        Some(rejections)
    }

    /// The edits in the functions that have errors, or else the references anywhere, or else all.
    fn blame(&self, failure: &Failure) -> Vec<Rejection<'t>> {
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
                .collect::<Vec<_>>()
        };
        let near = Vec::from_iter(self.files.iter().flat_map(near_errors));
        if near.is_empty() { self.reject_likeliest(Reason::BreaksBuild) } else { near }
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

    fn compare(&self, bodies: &[BodyText], warnings: &[(u32, String)]) -> Vec<Rejection<'t>> {
        let moved: std::collections::BTreeSet<u32> =
            bodies.iter().flat_map(|text| &text.moves).map(|written| written.name.start).collect();
        let mut rejections = self
            .reject(|copy| !is_reference(copy) && !moved.contains(&self.shifted(copy.span.start)), Reason::StillCopies);
        let overloads: std::collections::BTreeSet<_> =
            bodies.iter().map(|text| (text.span.end, text.overloads)).collect();
        for text in self.bodies().filter(|text| text.overloads.is_some()) {
            if !overloads.contains(&(self.shifted_span(text.span).end, text.overloads)) {
                rejections
                    .extend(self.reject(|copy| text.span.covers(copy.span) && is_reference(copy), Reason::Changed));
            }
        }
        let mut old: Vec<(Option<Span>, &String)> =
            self.warnings.iter().map(|(at, option)| (self.around(self.shifted(*at)), option)).collect();
        for (at, option) in warnings {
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
