//! The C++ files among the paths, which are all read before any is reported.

mod args;
mod edits;
pub(crate) mod format;
pub(crate) mod progress;
mod stats;
mod worker;

use std::path::{Path, PathBuf};

pub(crate) use args::CppArgs;
pub(crate) use edits::EditArgs;
pub(crate) use stats::Stats;
use sysm_cpp_extract::Database;
use sysm_cpp_project::{CppFile, Given, Project, Role, Survey, Surveyed, Task};
pub(crate) use worker::{WORKER_COMMAND, serve};

use crate::console::{self, counted};
use crate::files::paths::Entry;
use crate::files::{input, is_cpp};
use crate::outcome::Reason;
use crate::settings::Settings;

/// No more units than this are named as unread.
const MOST_NAMED: usize = 10;

/// How to read the C++ of a run.
pub(crate) struct Plan<'a> {
    pub(crate) args: &'a CppArgs,
    pub(crate) settings: &'a Settings,
    pub(crate) survey: Survey,
}

/// Every C++ file of a run, analysed.
#[derive(Default)]
pub(crate) struct Analysed {
    project: Option<Project>,
    /// Why no file could be analysed, such as a missing libclang.
    worker_error: Option<Reason>,
    /// What went wrong besides the given files, each with the file that it is about.
    pub(crate) failures: Vec<(PathBuf, Reason)>,
    /// Lines for standard error, about skipped files and the like.
    pub(crate) notes: Vec<String>,
}

impl Analysed {
    pub(crate) fn open(&self, path: &Path, bytes: &[u8]) -> Result<CppFile, Reason> {
        if let Some(reason) = &self.worker_error {
            return Err(reason.clone());
        }
        self.project
            .as_ref()
            .ok_or("no translation unit has it")?
            .file(&path.canonicalize().map_err(input::unreadable)?, bytes)
            .map_err(|error| error.to_string())
    }
}

impl Plan<'_> {
    /// Whether the options, or a build that `folder` is in, say that there is C++ to read.
    pub(crate) fn expects_cpp(&self, folder: &Path) -> bool {
        let has_build = || folder.canonicalize().is_ok_and(|folder| Database::near(&folder.join("any")).is_some());
        self.survey.build.is_some() || !self.survey.flags.is_empty() || has_build()
    }

    /// Reads the C++ files among `entries`. It drops those that a folder has but the build doesn't, and those that are
    /// only there for what their functions do.
    pub(crate) fn analyse(self, entries: &mut Vec<Entry>) -> Result<Analysed, Reason> {
        let analysed = self.analyse_quietly(entries)?;
        for note in &analysed.notes {
            console::note(note);
        }
        Ok(analysed)
    }

    /// The same, and leaves the notes to the caller.
    pub(crate) fn analyse_quietly(mut self, entries: &mut Vec<Entry>) -> Result<Analysed, Reason> {
        let has_cpp = entries.iter().any(|entry| is_cpp(&entry.path) && entry.role != Role::Context);
        let is_c = |entry: &Entry| {
            sysm_cpp_extract::is_c_source(&entry.path) && (has_cpp || entry.role != Role::Named) && entry.path.is_file()
        };
        let is_ours = |entry: &&Entry| entry.problem.is_none() && (is_cpp(&entry.path) || is_c(entry));
        let given =
            |entry: &Entry| input::check_size(&entry.path).ok().and_then(|_| Given::new(&entry.path, entry.role).ok());
        let files = Vec::from_iter(entries.iter().filter(is_ours).filter_map(given));
        self.survey.is_partial = entries.iter().any(|entry| {
            entry.problem.is_some() || (sysm_cpp_extract::is_source(&entry.path) && given(entry).is_none())
        });
        entries.retain(|entry| entry.problem.is_some() || !(is_c(entry) || entry.role == Role::Context));
        if !has_cpp || files.is_empty() {
            return Ok(Analysed::default());
        }
        let worker = match self.args.worker(self.settings) {
            Ok(worker) => worker,
            Err(reason) => return Ok(Analysed { worker_error: Some(reason), ..Analysed::default() }),
        };
        let surveyed = progress::show_during(|progress| self.survey.run(worker, &files, progress))
            .map_err(|error| error.to_string())?;
        let mut notes = notes(&surveyed);
        if self.survey.options.task != Task::Check {
            notes.extend(note_on_newer_standard(&surveyed.project, entries));
        }
        let has_source = entries.iter().any(|entry| sysm_cpp_extract::is_source(&entry.path));
        // Headers that happen to stand alone don't show that the build was found.
        let shows_build: fn(&Path) -> bool = if has_source { sysm_cpp_extract::is_source } else { is_cpp };
        let first = entries.iter().find(|entry| shows_build(&entry.path)).map(|entry| entry.path.clone());
        entries.retain(|entry| !entry.path.canonicalize().is_ok_and(|path| surveyed.skipped.contains(&path)));
        let mut failures = Vec::from_iter(surveyed.unfinished);
        if let Some(first) = first
            && !entries.iter().any(|entry| shows_build(&entry.path))
        {
            let advice = "the build compiles neither it nor any other given file; name the right build folder with -p";
            failures.push((first, format!("no C++ was checked: {advice}")));
        }
        Ok(Analysed { project: Some(surveyed.project), failures, notes, worker_error: None })
    }
}

fn notes(Surveyed { skipped, unread, cache_error, .. }: &Surveyed) -> Vec<String> {
    let mut notes = Vec::new();
    for (path, reason) in unread.iter().take(MOST_NAMED) {
        notes.push(format!("The functions of {} are unknown, since {reason}", path.display()));
    }
    if unread.len() > MOST_NAMED {
        notes.push(format!("So are those of {}.", counted(unread.len() - MOST_NAMED, "more file")));
    }
    if let Some(first) = skipped.first().and_then(|path| path.file_name()) {
        let (files, first) = (counted(skipped.len(), "C++ file"), first.display());
        notes.push(format!("Skipped {files} that the build doesn't compile, such as {first}; name one to try it."));
    }
    if let Some(trouble) = cache_error {
        notes.push(format!("The cache can't be written, so the next run is no faster: {trouble}"));
    }
    notes
}

fn note_on_newer_standard(project: &Project, entries: &[Entry]) -> Option<String> {
    let is_newer = |entry: &&Entry| entry.path.canonicalize().is_ok_and(|path| project.has_newer_standard(&path));
    let newer = Vec::from_iter(entries.iter().filter(is_newer));
    let (files, first) = (counted(newer.len(), "file"), newer.first()?.path.display());
    Some(format!(
        "No edits are made in {files}, such as {first}: sysm doesn't know the library of a standard later than C++23."
    ))
}
