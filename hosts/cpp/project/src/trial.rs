//! One unit, compiled with its edits, and which of them are to blame for what has gone wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sysm_base::{Edit, Reason, Source, Span};
use sysm_cpp_extract::{BodyText, Failure};
use sysm_facts::{FunctionId, Program};

use crate::blame;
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

/// Edits that are made or refused together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspect {
    /// Those of the copy at this offset.
    Site(PathBuf, u32),
    /// Those of a change to a signature.
    Group(usize),
}

impl Suspect {
    pub fn of(path: &Path, copy: &CopySite) -> Self {
        copy.group.map_or_else(|| Suspect::Site(path.into(), copy.span.start), Suspect::Group)
    }
}

pub(super) type Fault = blame::Fault<Suspect>;

/// One file of a unit, with the edits that it is to get.
struct Edited<'t> {
    included: &'t Included<'t>,
    source: &'t Source,
    result: &'t FileResult,
    /// In order, each with how many bytes the text has grown by up to its end.
    edits: Vec<(&'t Edit, i64)>,
}

pub(super) struct Trial<'l, 't> {
    unit: &'l LinkedUnit<'l>,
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

    /// Gives what has gone wrong, and the unit if it compiles. The error says why the compiler gave no answer.
    pub fn judge(&self, reader: &Reader, outcome: Outcome) -> Result<(Vec<Fault>, Option<Answer>), Error> {
        match outcome {
            Ok(after) => {
                let faults = unpack(&reader.facts(&self.job, &after)?, |packed| self.compare(&after.files, packed));
                Ok((faults.ok_or(Error::Undecodable)?, Some(after)))
            }
            Err(failure) if failure.errors.is_empty() => Err(failure.into()),
            Err(failure) => Ok((self.blame(&failure), None)),
        }
    }

    /// A fault that could come from any edit. A new type is the likelier cause.
    pub fn anywhere(&self, reason: Reason) -> Fault {
        Fault::new(reason, [self.suspects(CopySite::changes_type), self.suspects(|_| true)])
    }

    fn suspects(&self, is_suspect: impl Fn(&CopySite) -> bool) -> Vec<Suspect> {
        self.files.iter().flat_map(|file| file.suspects(&is_suspect)).collect()
    }

    /// The new types in a `part` of a function, and those of the functions that it calls there.
    fn new_types(&self, file: &Edited<'_>, id: FunctionId, part: Span) -> [Vec<Suspect>; 2] {
        let called = self.signatures.map(|signatures| signatures.called_by(id, part)).unwrap_or_default();
        [
            file.suspects(|copy| part.covers(copy.span) && copy.changes_type()),
            self.suspects(|copy| copy.group.is_some_and(|group| called.contains(&group))),
        ]
    }

    /// The edits that may have caused a diagnostic at this offset of the edited text, from the nearest outwards: the one
    /// that it names, the new types of its statement and then of its function, and that function's moves.
    fn near(&self, file: &Edited<'_>, offset: u32) -> [Vec<Suspect>; 6] {
        let named = file.suspects(|copy| copy.changes_type() && file.shifted(copy.span.start) == offset);
        let has_it = |span: Span| file.shifted_span(span).covers(Span::at(offset));
        let Some((id, text)) = file.around(offset) else {
            let line = |copy: &CopySite| file.source.line_span(file.source.line(copy.span.start));
            let on_line = file.suspects(|copy| copy.changes_type() && has_it(line(copy)));
            return [named, on_line, Vec::new(), Vec::new(), Vec::new(), Vec::new()];
        };
        let statements = self.program.function(*id).statements.iter().map(|&(_, span)| span);
        let statement = statements.filter(|&span| has_it(span)).min_by_key(|span| span.end - span.start);
        let [own, called] = statement.map(|it| self.new_types(file, *id, it)).unwrap_or_default();
        let [all_own, all_called] = self.new_types(file, *id, text.span);
        [named, own, called, all_own, all_called, file.suspects(|copy| text.span.covers(copy.span))]
    }

    fn warning_at(&self, file: &Edited<'_>, offset: u32) -> Fault {
        let tiers = self.near(file, offset);
        // One about an edited name, or in the statement of a new type, needs no search further off.
        let count = if !tiers[0].is_empty() {
            1
        } else if !tiers[1].is_empty() {
            3
        } else {
            tiers.len()
        };
        Fault::new(Reason::AddsWarning, tiers.into_iter().take(count))
    }

    fn compare(&self, paths: &[(PathBuf, u64)], after: Packed<'_>) -> Option<Vec<Fault>> {
        let mut faults = Vec::new();
        for file in &self.files {
            faults.extend(match paths.iter().zip(&after.files).find(|((path, _), _)| path == file.included.path) {
                Some((_, after)) => self.compare_file(file, &decode::<Vec<BodyText>>(after.texts)?, &after.warnings),
                None => file.each(|_| true, Reason::BreaksBuild),
            });
        }
        // A trait only counts where some type is new, and a warning with no edit near it is counted below.
        faults.retain(|fault| !fault.suspects.is_empty());
        // A new warning may be far from its edit, such as in a template that has other arguments.
        let is_more = |(option, count): (&String, &usize)| Some(count) > self.unit.warning_counts.get(option);
        if after.warning_counts.iter().any(is_more) && faults.iter().all(|it| it.reason == Reason::StillCopies) {
            faults.push(self.anywhere(Reason::AddsWarning));
        }
        Some(faults)
    }

    fn compare_file(&self, file: &Edited<'_>, bodies: &[BodyText], warnings: &[(u32, String)]) -> Vec<Fault> {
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
        let mut faults = file.each(still_copies, Reason::StillCopies);
        faults.extend(self.compare_overloads(file, bodies));
        if self.job.trial.as_ref().is_some_and(|trial| trial.changes_types) {
            faults.extend(self.compare_constants(file, bodies));
        }
        let span_around = |at: u32| file.around(at).map(|(_, text)| text.span);
        let mut old =
            Vec::from_iter(file.included.warnings.iter().map(|(at, option)| (span_around(file.shifted(*at)), option)));
        for (at, option) in warnings {
            match old.iter().position(|&known| known == (span_around(*at), option)) {
                Some(known) => drop(old.swap_remove(known)),
                None => faults.push(self.warning_at(file, *at)),
            }
        }
        faults
    }

    /// A function must call what it called, unless it has lost a statement, or has a move, which may pick an accessor.
    fn compare_overloads(&self, file: &Edited<'_>, bodies: &[BodyText]) -> Vec<Fault> {
        let overloads = BTreeSet::from_iter(bodies.iter().map(|text| (text.span.end, text.overloads)));
        let compared = bodies.iter().filter(|text| text.overloads.is_some());
        let compared = BTreeSet::from_iter(compared.map(|text| (text.span.end, &text.instance)));
        let mut faults = Vec::new();
        for (id, text) in file.included.reading.iter().filter(|(_, text)| text.overloads.is_some()) {
            let end = file.shifted_span(text.span).end;
            let copies = file.result.copies.range(text.span.start..text.span.end).map(|(_, copy)| copy);
            let mut edited = copies.filter(|copy| copy.is_edited());
            if overloads.contains(&(end, text.overloads)) || edited.clone().any(|it| it.change == Change::DeadWrite) {
                continue;
            }
            let fault = Fault::new(Reason::Changed, self.new_types(file, *id, text.span));
            if !fault.suspects.is_empty() {
                faults.push(fault);
            } else if edited.next().is_none() && compared.contains(&(end, &text.instance)) {
                // It isn't an instantiation that has gone, so the cause is further off, as a field's new type is.
                faults.push(self.anywhere(Reason::Changed));
            }
        }
        faults
    }

    /// A new type may show wherever a template asks about it. An instantiation may come or go, unless it is virtual.
    fn compare_constants(&self, file: &Edited<'_>, bodies: &[BodyText]) -> Vec<Fault> {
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
            let near = file.around(end.saturating_sub(1)).map(|(id, text)| self.new_types(file, *id, text.span));
            Fault::new(Reason::Reflected, near.into_iter().flatten().chain([self.suspects(CopySite::changes_type)]))
        };
        differing.map(blame).collect()
    }

    /// For each error, the edits near it and its notes. If none has any, all edits.
    fn blame(&self, failure: &Failure) -> Vec<Fault> {
        let fault = |places: &Vec<(PathBuf, u32)>| {
            let near = places.iter().filter_map(|(path, at)| {
                Some(self.near(self.files.iter().find(|file| path == file.included.path)?, *at))
            });
            let tiers = near.reduce(|mut all, more| {
                all.iter_mut().zip(more).for_each(|(tier, more)| tier.extend(more));
                all
            });
            Fault::new(Reason::BreaksBuild, tiers.into_iter().flatten())
        };
        let faults = Vec::from_iter(failure.errors.iter().map(fault).filter(|fault| !fault.suspects.is_empty()));
        if faults.is_empty() { vec![self.anywhere(Reason::BreaksBuild)] } else { faults }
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

    fn suspects(&self, is_suspect: impl Fn(&CopySite) -> bool) -> Vec<Suspect> {
        let copies = self.result.copies.values().filter(|copy| copy.is_edited() && is_suspect(copy));
        copies.map(|copy| Suspect::of(self.included.path, copy)).collect()
    }

    /// A fault for each edit that `is_wrong`.
    fn each(&self, is_wrong: impl Fn(&CopySite) -> bool, reason: Reason) -> Vec<Fault> {
        self.suspects(is_wrong).into_iter().map(|suspect| Fault::new(reason, [vec![suspect]])).collect()
    }

    /// The smallest function that has the edited text's byte at `offset`.
    fn around(&self, offset: u32) -> Option<&'t (FunctionId, BodyText)> {
        let bodies =
            self.included.reading.iter().filter(|(_, text)| self.shifted_span(text.span).covers(Span::at(offset)));
        bodies.min_by_key(|(_, text)| text.span.end - text.span.start)
    }
}
