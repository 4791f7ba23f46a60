//! A quick reading of a source file that is being typed in, against the program as it was last solved.
//!
//! A draft gives hints and no edits, so it isn't checked. It reads as little as the change allows: nothing for white
//! space and comments, one function for a change within that, and else the whole file. Its headers stay parsed.
//!
//! It solves just the functions that it read, and the callers of any whose summary grew. It never shrinks a summary, so
//! it errs towards `copy`.

mod carry;
mod preambles;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use preambles::Preambles;
use sysm_base::Span;
use sysm_cpp_extract::{Failure, Outlined, Revision, source_of};
use sysm_facts::FunctionId;

use crate::confirm::Confirmation;
use crate::kept::{Bodies, Kept, bodies_in};
use crate::link::Linked;
use crate::options::Options;
use crate::project::Project;
use crate::propose::{Decider, Prover};
use crate::read::{Process, Reader};
use crate::report::{CppFile, FileResult, Results};
use crate::unit::{Job, Unit};

/// What is known of one text of a file.
#[derive(Clone)]
struct Version {
    text: String,
    result: FileResult,
}

/// What one parse says of the bodies that it didn't skip.
struct Reading {
    result: FileResult,
    /// The functions, skipped or not, whose earlier edits may no longer hold.
    affected: Vec<Span>,
}

pub struct Drafter {
    kept: Kept,
    /// The last text of each file that compiled.
    versions: BTreeMap<PathBuf, Version>,
}

/// The file of one draft, and how to read it.
struct Subject<'s> {
    path: &'s Path,
    text: &'s str,
    job: &'s Job,
    project: &'s Project,
    options: Options,
    process: Arc<Mutex<Process>>,
}

impl Drafter {
    /// `texts` are those of the files that `project` was read for.
    pub fn new<'t>(project: &Project, texts: impl Iterator<Item = (&'t Path, &'t str)>) -> Result<Self, crate::Error> {
        let kept = project.take_kept()?;
        let version = |(path, text): (&Path, &str)| {
            Some((path.to_owned(), Version { text: text.into(), result: project.result(path)?.clone() }))
        };
        Ok(Drafter { kept, versions: texts.filter_map(version).collect() })
    }

    /// Whether the file at `path` can have drafts: it is the source of one unit, and no part of any other.
    pub fn suits(project: &Project, path: &Path) -> bool {
        project.sole_unit(path).is_some_and(|unit| !project.changes_signatures() && !unit.job.command.is_c())
    }

    /// Builds the preamble of the file at `path`, so that its first draft is as quick as the rest.
    pub fn prepare(project: &Project, path: &Path, text: &str, preambles: &mut Preambles) {
        let Some((unit, result)) = project.sole_unit(path).zip(project.result(path)) else { return };
        if !preambles.has(unit)
            && let Some(process) = preambles.process_for(unit, &project.reader.worker)
        {
            let reader = draft_reader(project, process, path, without_bodies(text, &result.outline));
            let _ = reader.read(&Job { only_main_file: true, ..unit.job.clone() });
        }
    }

    /// Reads `text` as the file at `path`. No other file may have changed since `project` was read.
    /// The error is the compiler's; `None` means that there is no draft to be had.
    pub fn draft(
        &mut self,
        project: &Project,
        path: &Path,
        text: &str,
        preambles: &mut Preambles,
    ) -> Option<Result<CppFile, Failure>> {
        let unit = project.sole_unit(path)?;
        let process = preambles.process_for(unit, &project.reader.worker)?;
        // Another `#include` would invalidate the preamble.
        let options = Options { omits_include: true, ..(*project.reader.options).clone() };
        let subject = Subject { path, text, job: &unit.job, project, options, process };
        let outcome = match self.revise(&subject) {
            Ok(Some(result)) => Ok(result),
            Ok(None) => self.read_whole(&subject),
            Err(failure) => Err(failure),
        };
        let result = match outcome {
            Ok(result) => result,
            Err(failure) if failure.errors.is_empty() => return None,
            Err(failure) => return Some(Err(failure)),
        };
        self.versions.insert(path.into(), Version { text: text.into(), result: result.clone() });
        Some(Ok(CppFile::new(source_of(text.as_bytes()), result)))
    }

    fn read_whole(&mut self, subject: &Subject<'_>) -> Result<FileResult, Failure> {
        self.read(subject, subject.text.into(), self.bodies(subject.path), None).map(|reading| reading.result)
    }

    fn bodies(&self, path: &Path) -> Bodies {
        self.kept.bodies.get(path).cloned().unwrap_or_default()
    }

    /// What follows from the last version. `None` if the whole file has to be read.
    fn revise(&mut self, subject: &Subject<'_>) -> Result<Option<FileResult>, Failure> {
        let Some(last) = self.versions.get(subject.path) else { return Ok(None) };
        let revision = Revision::between(&last.text, subject.text);
        let focus = last.result.outline.iter().position(|it| !it.is_consulted && revision.is_within(it.body));
        let (mut carried, mut bodies) = (last.result.clone(), self.bodies(subject.path));
        carry::shift(&mut carried, &revision);
        bodies.iter_mut().for_each(|(_, span)| *span = revision.shift(*span));
        if revision.is_layout() {
            self.kept.bodies.insert(subject.path.into(), bodies);
            return Ok(Some(carried));
        }
        let Some(focus) = focus.map(|index| carried.outline[index].clone()) else { return Ok(None) };
        let is_needed = |other: &Outlined| {
            let mut edits = carry::edits_in(&carried, other.span).peekable();
            // Whether a parameter can be `const&` depends on its function's calls.
            let is_called = edits.peek().is_some() && revision.spells(focus.body, &other.name);
            let is_by_call = subject.options.refs && (is_called || revision.spells(other.body, &focus.name));
            *other == focus || other.is_consulted || is_by_call || edits.any(|copy| copy.has_share)
        };
        let mut skipped = Vec::from_iter(carried.outline.iter().filter(|other| !is_needed(other)).cloned());
        loop {
            let reading = match self.read(subject, without_bodies(subject.text, &skipped), bodies, Some(focus.span)) {
                Ok(reading) => reading,
                Err(failure) if carry::begins_in(&failure, subject.path, focus.body) => return Err(failure),
                Err(_) => return Ok(None),
            };
            let is_missed = |other: &mut Outlined| {
                let is_consulted = |now: &Outlined| now.body == other.body && now.is_consulted;
                // A macro may make other functions at the start of this one's text.
                let is_affected =
                    reading.affected.iter().any(|span| span.start < other.body.end && other.body.start < span.end);
                reading.result.outline.iter().any(is_consulted)
                    || (is_affected && carry::edits_in(&carried, other.span).next().is_some())
            };
            if skipped.extract_if(.., is_missed).count() == 0 {
                return Ok(carry::merge(carried, reading.result, &focus, &reading.affected));
            }
            bodies = self.bodies(subject.path);
        }
    }

    /// Parses `text`, and has its functions take the place of those among the `old` ones that lie in `focus`.
    /// With none they replace all, and the headers count too, since a directive may have changed what those define.
    fn read(
        &mut self,
        subject: &Subject<'_>,
        text: Vec<u8>,
        old: Bodies,
        focus: Option<Span>,
    ) -> Result<Reading, Failure> {
        let Subject { path, options, .. } = subject;
        let job = Job { only_main_file: focus.is_some(), ..subject.job.clone() };
        let reader = draft_reader(subject.project, subject.process.clone(), path, text);
        let replaced = focus.unwrap_or(Span::new(0, u32::MAX));
        let unit = Unit { answer: reader.read(&job)?, job };
        // From here on the program may grow in ways that the last version doesn't allow for.
        self.versions.remove(*path);
        let traits = self.kept.program.trait_count();
        let mut linked = Linked::onto(take(&mut self.kept.program), take(&mut self.kept.known));
        let outcome = linked.extend(&reader, &[&unit], |own| own == *path, &reader.unsaved, false).and_then(|()| {
            let new = linked.files.get(*path).map(bodies_in).unwrap_or_default();
            let bodies = replace_bodies(&mut linked, old, &new, replaced);
            let (program, wanted) = (&linked.program, Vec::from_iter(new.iter().map(|&(id, _)| id)));
            let (analysis, affected) = self.kept.analysis.take().ok_or(crate::Error::NoUnit)?.resume(program, &wanted);
            let prover = Prover { analysis: &analysis, checker: None };
            let is_whole_program = subject.project.coverage.is_whole_program;
            let decider = Decider { prover, options, is_whole_program };
            let mut results =
                Results::from_iter(linked.files.values().map(|file| (path.into(), decider.file(file, None))));
            self.kept.analysis = Some(analysis.suspend());
            let mut result = results.get(*path).cloned().unwrap_or_default();
            // The compiler has already confirmed the other edits.
            results.values_mut().for_each(|own| own.copies.retain(|_, copy| replaced.covers(copy.span)));
            Confirmation::new(&reader, &linked, None, &()).run(&mut results);
            result.copies.extend(results.into_values().flat_map(|own| own.copies));
            let is_affected = |(id, _): &&(FunctionId, Span)| affected.contains(id) || program.trait_count() > traits;
            let affected = bodies.iter().filter(is_affected).map(|&(_, span)| span).collect();
            self.kept.bodies.insert(path.into(), bodies);
            Ok(Reading { result, affected })
        });
        (self.kept.program, self.kept.known) = (linked.program, linked.known);
        outcome.map_err(Failure::new)
    }
}

/// Retires the `old` bodies that the `new` ones stand for, and gives all that are left.
fn replace_bodies(linked: &mut Linked<'_>, mut old: Bodies, new: &Bodies, replaced: Span) -> Bodies {
    let symbols = BTreeSet::from_iter(new.iter().map(|&(id, _)| linked.program.function(id).symbol));
    let is_replaced =
        |&mut (id, span): &mut _| replaced.covers(span) || symbols.contains(&linked.program.function(id).symbol);
    let mut retired = BTreeSet::from_iter(old.extract_if(.., is_replaced).map(|(id, _)| id));
    retired.retain(|id| new.iter().all(|(kept, _)| kept != id));
    retired.iter().for_each(|&id| linked.program.retire(id));
    linked.known.functions.retain(|_, id| !retired.contains(id));
    [old, new.clone()].concat()
}

fn without_bodies(text: &str, skipped: &[Outlined]) -> Vec<u8> {
    let mut bytes = Vec::from(text);
    skipped.iter().for_each(|function| function.skip(&mut bytes));
    bytes
}

fn draft_reader(project: &Project, process: Arc<Mutex<Process>>, path: &Path, text: Vec<u8>) -> Reader {
    let mut unsaved = project.reader.unsaved.clone();
    unsaved.insert(path.into(), text);
    project.reader.through(process, unsaved)
}
