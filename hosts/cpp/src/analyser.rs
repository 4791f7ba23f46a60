//! The C++ files among a command's paths, which are all read before any is reported.

use std::path::Path;
use std::time::Duration;

use sysm_base::host::batch::{Analyser, Analysis, Entry, Opener, Role};
use sysm_base::progress::Progress;
use sysm_base::{AnyError, FileError};
use sysm_cpp_extract::{Database, is_c_source, is_source};
use sysm_cpp_project::{CppFile, Error, Given, Options, Project, Survey, Surveyed, Task, Texts, Worker};
use sysm_workspace::read::check_size;

use crate::file::Opened;
use crate::names::{WORKER_COMMAND, is_cpp};
use crate::notes;

#[derive(Debug, thiserror::Error)]
enum Unchecked {
    #[error("no C++ was checked: the given folders have none that isn't excluded or ignored")]
    NoneFound,
    #[error(
        "no C++ was checked: the build compiles neither it nor any other given file; name the right build folder with -p"
    )]
    NoneBuilt,
}

pub struct CppAnalyser {
    pub survey: Survey,
    /// The limit for one translation unit.
    pub timeout: Duration,
    /// Whether clang-format lays out the lines that edits change.
    pub formats: bool,
}

/// The files of a run, ready to be surveyed.
pub(crate) struct Prepared {
    survey: Survey,
    given: Vec<Given>,
    /// The error says why no file can be analysed, such as a missing libclang.
    worker: Result<Worker, Error>,
}

/// One survey of them.
pub(crate) struct Reading(Result<Surveyed, Error>);

impl CppAnalyser {
    pub fn worker(&self) -> Result<Worker, Error> {
        Ok(Worker::of_this_program(WORKER_COMMAND)?.with_timeout(self.timeout))
    }

    /// Removes the `entries` that are only there for what their functions do.
    pub(crate) fn prepare(&self, entries: &mut Vec<Entry>) -> Prepared {
        let has_cpp = entries.iter().any(|entry| is_cpp(&entry.path) && entry.role != Role::Context);
        let (mut survey, mut given) = (self.survey.clone(), Vec::new());
        entries.retain(|Entry { path, canonical, role, problem }| {
            if problem.is_some() {
                survey.is_partial = true;
                return true;
            }
            let is_c = is_c_source(path) && (has_cpp || *role != Role::Named) && path.is_file();
            if is_c || is_cpp(path) {
                let file = check_size(path).ok().and_then(|_| match role {
                    Role::Found => Some(Given::canonical(canonical, *role)),
                    _ => Given::new(path, *role).ok(),
                });
                survey.is_partial |= file.is_none() && is_source(path);
                given.extend(file);
            }
            !is_c && *role != Role::Context
        });
        let worker = if has_cpp && !given.is_empty() { self.worker() } else { Err(Error::NotRead) };
        Prepared { survey, given, worker }
    }
}

impl Prepared {
    pub fn options(&mut self) -> &mut Options {
        &mut self.survey.options
    }

    /// The files that are read from memory.
    pub fn unsaved(&mut self) -> &mut Texts {
        &mut self.survey.unsaved
    }

    pub fn read(&self, progress: &dyn Progress) -> Result<Reading, Error> {
        match self.worker.clone().and_then(|worker| self.survey.run(worker, &self.given, progress)) {
            // The files of other hosts are still checked.
            Err(error) if self.worker.is_ok() && !matches!(error, Error::Libclang(_)) => Err(error),
            outcome => Ok(Reading(outcome)),
        }
    }
}

impl Reading {
    pub fn file(&self, entry: &Entry, bytes: &[u8]) -> Result<CppFile, Error> {
        self.project()?.file(&entry.canonical, bytes)
    }

    fn project(&self) -> Result<&Project, Error> {
        self.0.as_ref().map(|surveyed| &surveyed.project).map_err(Error::clone)
    }

    pub fn notes(&self, task: Task, entries: &[Entry]) -> Vec<String> {
        let Ok(surveyed) = &self.0 else { return Vec::new() };
        let mut notes = notes::of_survey(surveyed);
        if task != Task::Check {
            notes.extend(notes::on_newer_standard(&surveyed.project, entries));
        }
        notes
    }

    /// Removes the `entries` that a folder has but the build doesn't, and gives what went wrong besides the rest.
    pub fn drop_unbuilt(&mut self, entries: &mut Vec<Entry>) -> Vec<FileError> {
        let Ok(Surveyed { skipped, unfinished, .. }) = &mut self.0 else { return Vec::new() };
        // Headers that happen to stand alone don't show that the build was found.
        let shows_build = if entries.iter().any(|entry| is_source(&entry.path)) { is_source } else { is_cpp };
        let first = |entries: &[Entry]| entries.iter().find(|entry| shows_build(&entry.path)).map(|it| it.path.clone());
        let first_given = first(entries);
        entries.retain(|entry| !skipped.contains(&entry.canonical));
        let unfinished = std::mem::take(unfinished).into_iter().map(|(path, why)| FileError::new(path, why));
        let none_built = first_given.filter(|_| first(entries).is_none());
        unfinished.chain(none_built.map(|path| FileError::new(path, Unchecked::NoneBuilt))).collect()
    }
}

impl Analyser for CppAnalyser {
    fn analyse(&self, entries: &mut Vec<Entry>, progress: &dyn Progress) -> Result<Analysis, AnyError> {
        let mut reading = self.prepare(entries).read(progress)?;
        let notes = reading.notes(self.survey.options.task, entries);
        let (failures, formats) = (reading.drop_unbuilt(entries), self.formats);
        let open: Opener = Box::new(move |entry, bytes| {
            let found = reading.file(entry, &bytes)?;
            Ok(Box::new(Opened { found, bytes, formatted_as: formats.then(|| entry.canonical.clone()) }))
        });
        Ok(Analysis { open, failures, notes })
    }

    /// The options, or a build that `folder` is in, may say that there is C++ to read.
    fn accept_empty(&self, folder: &Path) -> Result<(), AnyError> {
        let has_build = || folder.canonicalize().is_ok_and(|folder| Database::near(&folder.join("any")).is_some());
        let expects_cpp = self.survey.build.is_some() || !self.survey.flags.is_empty() || has_build();
        if expects_cpp { Err(Unchecked::NoneFound.into()) } else { Ok(()) }
    }
}
