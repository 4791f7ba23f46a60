//! One unit, compiled with its edits, and which of them are to blame for what has gone wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sysm_base::{Edit, Reason, Source, Span};
use sysm_cpp_extract::{BodyText, Failure};
use sysm_facts::{FunctionId, Program};

use crate::error::Error;
use crate::link::{Included, Linked, LinkedUnit};
use crate::packed::{Packed, decode, unpack};
use crate::propose::Signatures;
use crate::read::Reader;
use crate::report::{Change, CopySite, FileResult, Results};
use crate::unit::{Answer, Job, Outcome, TrialEdits, Unit};

/// The edits of each file that has some, with the fingerprint of its text.
pub(super) type FileEdits<'l> = BTreeMap<&'l Path, (u64, Vec<Edit>)>;

/// The copy at this offset of this file stays.
pub(super) type Rejection = (PathBuf, u32, Reason);

/// One file of a unit, with the edits that it is to get.
struct Edited<'t> {
    included: &'t Included<'t>,
    source: &'t Source,
    result: &'t FileResult,
    /// In order, each with how many bytes the text has grown by up to its end.
    edits: Vec<(&'t Edit, i64)>,
}

pub(super) struct Trial<'l, 't> {
    pub unit: &'l LinkedUnit<'l>,
    pub job: Job,
    files: Vec<Edited<'t>>,
    program: &'l Program,
    signatures: Option<&'t Signatures<'t>>,
}

impl<'l: 't, 't> Trial<'l, 't> {
    /// `None` if the unit has no edit.
    pub fn of(
        unit: &'l LinkedUnit<'l>,
        linked: &'l Linked<'l>,
        results: &'t Results,
        edits: &'t FileEdits<'t>,
        signatures: Option<&'t Signatures<'t>>,
    ) -> Option<Self> {
        let edited = |included: &'t Included<'t>| {
            // A new type reaches callers and templates in any file.
            let own = edits.get(included.path).map_or(&[][..], |(_, edits)| edits);
            let growth = own.iter().scan(0, |total, edit| {
                *total += edit.text.len() as i64 - edit.span.range().len() as i64;
                Some(*total)
            });
            let (result, (source, _)) = (results.get(included.path)?, linked.files.get(included.path)?.text.as_ref()?);
            Some(Edited { included, source, result, edits: own.iter().zip(growth).collect() })
        };
        let (mut job, files) = (job_with(unit.unit, edits)?, Vec::from_iter(unit.files.iter().filter_map(edited)));
        job.trial.as_mut()?.changes_types =
            signatures.is_some() || files.iter().any(|file| file.result.copies.values().any(CopySite::changes_type));
        Some(Trial { unit, job, files, program: &linked.program, signatures })
    }

    /// Gives the edits that fail, and the unit if it compiles. The error says why the compiler gave no answer.
    pub fn judge(
        &self,
        reader: &Reader,
        outcome: Outcome,
        is_last: bool,
    ) -> Result<(Vec<Rejection>, Option<Answer>), Error> {
        let (rejections, outcome) = match outcome {
            Ok(after) => {
                let rejections = unpack(&reader.facts(&self.job, &after)?, |packed| self.compare(&after.files, packed));
                (rejections.ok_or(Error::Undecodable)?, Some(after))
            }
            Err(failure) if failure.errors.is_empty() => return Err(failure.into()),
            Err(failure) => (self.blame(&failure), None),
        };
        if is_last && let Some(&(.., reason)) = rejections.iter().find(|&&(.., reason)| reason != Reason::StillCopies) {
            return Ok((self.reject_all(reason), None));
        }
        Ok((rejections, outcome))
    }

    pub fn reject_all(&self, reason: Reason) -> Vec<Rejection> {
        self.reject(|_| true, reason)
    }

    fn reject(&self, is_wrong: impl Fn(&CopySite) -> bool, reason: Reason) -> Vec<Rejection> {
        self.files.iter().flat_map(|file| file.reject(&is_wrong, reason)).collect()
    }

    /// The new types, which are the likelier cause, or else all.
    fn reject_likeliest(&self, reason: Reason) -> Vec<Rejection> {
        or_else(self.reject(CopySite::changes_type, reason), || self.reject_all(reason))
    }

    /// The new types in one function, or else those of the functions that it calls.
    fn reject_types(&self, file: &Edited<'_>, (id, text): &(FunctionId, BodyText), reason: Reason) -> Vec<Rejection> {
        or_else(file.reject(|copy| text.span.covers(copy.span) && copy.changes_type(), reason), || {
            self.reject_callees(*id, Span::new(0, u32::MAX), reason)
        })
    }

    fn reject_callees(&self, id: FunctionId, part: Span, reason: Reason) -> Vec<Rejection> {
        let called = self.signatures.map(|signatures| signatures.called_by(id, part)).unwrap_or_default();
        self.reject(|copy| copy.group.is_some_and(|group| called.contains(&group)), reason)
    }

    /// The new types in the statement that has a new warning, or else those of the functions that it calls.
    fn reject_statement(&self, file: &Edited<'_>, offset: u32) -> Vec<Rejection> {
        let Some(&(id, _)) = file.around(offset) else { return Vec::new() };
        let statements = self.program.function(id).statements.iter().map(|&(_, span)| span);
        let around = statements.filter(|&span| file.shifted_span(span).covers(Span::at(offset)));
        let Some(statement) = around.min_by_key(|span| span.end - span.start) else { return Vec::new() };
        or_else(file.reject(|copy| statement.covers(copy.span) && copy.changes_type(), Reason::AddsWarning), || {
            self.reject_callees(id, statement, Reason::AddsWarning)
        })
    }

    /// The new types in a function or in those that it calls, or else its moves.
    fn reject_in(&self, file: &Edited<'_>, body: &(FunctionId, BodyText), reason: Reason) -> Vec<Rejection> {
        or_else(self.reject_types(file, body, reason), || file.reject(|copy| body.1.span.covers(copy.span), reason))
    }

    fn compare(&self, paths: &[(PathBuf, u64)], after: Packed<'_>) -> Option<Vec<Rejection>> {
        let mut rejections = Vec::new();
        for file in &self.files {
            rejections.extend(match paths.iter().zip(&after.files).find(|((path, _), _)| path == file.included.path) {
                Some((_, after)) => self.compare_file(file, &decode::<Vec<BodyText>>(after.texts)?, &after.warnings),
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

    fn compare_file(&self, file: &Edited<'_>, bodies: &[BodyText], warnings: &[(u32, String)]) -> Vec<Rejection> {
        let moved: BTreeSet<u32> =
            bodies.iter().flat_map(|text| &text.moves).map(|written| written.name.start).collect();
        let still_copies = |copy: &CopySite| {
            // This unit may not instantiate the template that the copy is in.
            let is_here = || {
                file.included
                    .reading
                    .iter()
                    .any(|(_, text)| text.span.covers(copy.span) && !text.trivial_copies.contains(&copy.span.start))
            };
            matches!(copy.change, Change::Cast | Change::CastOfConstant)
                && !moved.contains(&file.shifted(copy.span.start))
                && is_here()
        };
        let mut rejections = file.reject(still_copies, Reason::StillCopies);
        let overloads: BTreeSet<_> = bodies.iter().map(|text| (text.span.end, text.overloads)).collect();
        for body in file.included.reading.iter().filter(|(_, text)| text.overloads.is_some()) {
            if !overloads.contains(&(file.shifted_span(body.1.span).end, body.1.overloads)) {
                rejections.extend(self.reject_types(file, body, Reason::Changed));
            }
        }
        if self.job.trial.as_ref().is_some_and(|trial| trial.changes_types) {
            rejections.extend(self.compare_constants(file, bodies));
        }
        let span_around = |at: u32| file.around(at).map(|(_, text)| text.span);
        let mut old =
            Vec::from_iter(file.included.warnings.iter().map(|(at, option)| (span_around(file.shifted(*at)), option)));
        for (at, option) in warnings {
            match old.iter().position(|&known| known == (span_around(*at), option)) {
                Some(known) => drop(old.swap_remove(known)),
                None => rejections.extend(or_else(self.reject_statement(file, *at), || {
                    self.reject_at(file, *at, Reason::AddsWarning)
                })),
            }
        }
        rejections
    }

    /// A new type may show wherever a template asks about it. An instantiation may come or go, unless it is virtual.
    fn compare_constants(&self, file: &Edited<'_>, bodies: &[BodyText]) -> Vec<Rejection> {
        let mut by_end = BTreeMap::<u32, (BTreeSet<_>, BTreeSet<_>, bool)>::new();
        for (_, text) in file.included.reading.iter() {
            let (before, _, is_virtual) = by_end.entry(file.shifted_span(text.span).end).or_default();
            before.insert(text.constants);
            *is_virtual |= text.is_virtual;
        }
        for text in bodies {
            let (_, after, is_virtual) = by_end.entry(text.span.end).or_default();
            after.insert(text.constants);
            *is_virtual |= text.is_virtual;
        }
        let differing = by_end.into_iter().filter(|(_, (before, after, is_virtual))| {
            before != after && (*is_virtual || !(before.is_empty() || after.is_empty()))
        });
        let blame = |(end, _): (u32, _)| {
            let near = file.around(end.saturating_sub(1)).map(|body| self.reject_types(file, body, Reason::Reflected));
            or_else(near.unwrap_or_default(), || self.reject(CopySite::changes_type, Reason::Reflected))
        };
        differing.flat_map(blame).collect()
    }

    /// The edits that may have caused a diagnostic at this offset of the edited text.
    fn reject_at(&self, file: &Edited<'_>, offset: u32, reason: Reason) -> Vec<Rejection> {
        let is_on_line = |copy: &CopySite| {
            let line = file.source.line_span(file.source.line(copy.span.start));
            copy.changes_type() && file.shifted_span(line).covers(Span::at(offset))
        };
        match file.around(offset) {
            Some(body) => self.reject_in(file, body, reason),
            None => file.reject(is_on_line, reason),
        }
    }

    /// The edits near the errors, or else the new types anywhere, or else all.
    fn blame(&self, failure: &Failure) -> Vec<Rejection> {
        let near = |file: &Edited<'_>| {
            let errors = failure.errors.iter().filter(|(path, _)| path == file.included.path);
            Vec::from_iter(errors.flat_map(|&(_, at)| self.reject_at(file, at, Reason::BreaksBuild)))
        };
        or_else(self.files.iter().flat_map(near).collect(), || self.reject_likeliest(Reason::BreaksBuild))
    }
}

/// The job that reads `unit` with these edits too, if any is to one of its files.
pub(super) fn job_with(unit: &Unit, edits: &FileEdits<'_>) -> Option<Job> {
    let own = unit.answer.files.iter().filter_map(|(path, _)| Some((path, edits.get(&**path)?)));
    let own = Vec::from_iter(own.map(|(path, (fingerprint, edits))| (path.clone(), *fingerprint, edits.clone())));
    if own.is_empty() {
        return None;
    }
    let first = || TrialEdits {
        rounds: Vec::new(),
        unedited: unit.answer.identity,
        changes_types: true,
        is_included: unit.answer.is_included,
    };
    let mut job = unit.job.clone();
    job.trial.get_or_insert_with(first).rounds.push(own);
    Some(job)
}

fn or_else(first: Vec<Rejection>, second: impl FnOnce() -> Vec<Rejection>) -> Vec<Rejection> {
    if first.is_empty() { second() } else { first }
}

impl<'t> Edited<'t> {
    /// Where the byte at `offset` is after the edits.
    fn shifted(&self, offset: u32) -> u32 {
        let before = self.edits.partition_point(|(edit, _)| edit.span.end <= offset);
        (i64::from(offset) + before.checked_sub(1).map_or(0, |last| self.edits[last].1)) as u32
    }

    /// It begins before any text that is inserted at its start.
    fn shifted_span(&self, span: Span) -> Span {
        let start = span.start.checked_sub(1).map_or(0, |before| self.shifted(before) + 1);
        Span::new(start, (self.shifted(span.end.max(span.start + 1) - 1) + 1).max(start))
    }

    fn reject(&self, is_wrong: impl Fn(&CopySite) -> bool, reason: Reason) -> Vec<Rejection> {
        let (path, copies): (&Path, _) = (self.included.path, self.result.copies.values());
        copies
            .filter(|copy| copy.is_edited() && is_wrong(copy))
            .map(|copy| (path.into(), copy.span.start, reason))
            .collect()
    }

    /// The smallest function that has the edited text's byte at `offset`.
    fn around(&self, offset: u32) -> Option<&'t (FunctionId, BodyText)> {
        let bodies =
            self.included.reading.iter().filter(|(_, text)| self.shifted_span(text.span).covers(Span::at(offset)));
        bodies.min_by_key(|(_, text)| text.span.end - text.span.start)
    }
}
