//! One run of the analysis on a project, for the files that are open in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sysm_base::host::editor::Notice;
use sysm_base::progress::Progress;
use sysm_base::{Bug, FileError};
use sysm_cpp_extract::{Database, is_header};
use sysm_cpp_profile::{Mode, SavedProfile};
use sysm_cpp_project::{CppFile, Drafter, Error, Preambles, Surveyed, Worker};
use sysm_workspace::settings::Settings;
use sysm_workspace::{journal, read_text};

use super::costs::Costs;
use super::document::{CppDocument, Proved};
use super::key::ProjectKey;
use super::notice;
use super::open_file::OpenFile;
use super::plan::Plan;
use super::watch::Watch;
use crate::names::WORKER_COMMAND;
use crate::profile::read_profile;
use crate::settings::timeout;

/// What lasts from one run to the next.
#[derive(Debug, Default)]
pub struct Session {
    /// libclang is looked for only once a C++ file is opened.
    worker: OnceLock<Result<Worker, Error>>,
    /// Each file's text when it last matched a profile.
    profiled: Mutex<BTreeMap<PathBuf, Arc<str>>>,
}

/// What the command line would find in some files.
pub struct CppProject {
    session: Arc<Session>,
    key: ProjectKey,
    /// The files that it was read for, each with the reason if it was left out.
    files: Vec<(OpenFile, Option<Notice>)>,
    outcome: Result<Analysed, Notice>,
    watch: Watch,
    drafter: OnceLock<Option<Mutex<Drafter>>>,
}

struct Analysed {
    surveyed: Surveyed,
    mode: Mode,
    advises: bool,
    profile: Option<Result<SavedProfile, FileError>>,
}

impl CppProject {
    /// Reads the project of `files`, with all that is `open` taken from memory. `None` if it was cancelled.
    pub fn read(
        session: &Arc<Session>,
        key: &ProjectKey,
        files: &[OpenFile],
        open: &[OpenFile],
        cancelled: Arc<AtomicBool>,
        progress: &dyn Progress,
    ) -> Option<Self> {
        let mut project = CppProject::unread(session, key, files, "");
        project.outcome = project.analyse(open, cancelled.clone(), progress);
        (!cancelled.load(Ordering::Relaxed)).then(|| project.watching(open))
    }

    /// The result of a run that panicked. It is read again once one of `files` changes.
    pub fn failed(session: &Arc<Session>, key: &ProjectKey, files: &[OpenFile], bug: &Bug) -> Self {
        CppProject::unread(session, key, files, &bug.to_string()).watching(files)
    }

    fn unread(session: &Arc<Session>, key: &ProjectKey, files: &[OpenFile], reason: &str) -> Self {
        let files = files.iter().map(|file| (file.clone(), None)).collect();
        CppProject {
            session: session.clone(),
            key: key.clone(),
            files,
            outcome: Err(notice::failed(reason)),
            watch: Watch::new(),
            drafter: OnceLock::new(),
        }
    }

    fn analyse(
        &mut self,
        open: &[OpenFile],
        cancelled: Arc<AtomicBool>,
        progress: &dyn Progress,
    ) -> Result<Analysed, Notice> {
        let ProjectKey { settings, profile, .. } = &self.key;
        for path in settings.iter().chain(self.key.database()).chain(profile) {
            self.watch.add_from_disk(path);
        }
        let settings: Settings = match settings {
            Some(path) => Settings::read(path).map_err(notice::bad_settings)?,
            None => Settings::default(),
        };
        for path in &settings.models {
            self.watch.add_from_disk(&settings.folder.join(path));
        }
        let files = Vec::from_iter(self.files.iter().map(|(file, _)| file.clone()));
        let Plan { survey, given, skip_reasons } =
            Plan::new(&self.key, &settings, &files, open).map_err(notice::bad_settings)?;
        self.files = files.into_iter().zip(skip_reasons).collect();
        let worker = self.session.worker.get_or_init(|| Worker::of_this_program(WORKER_COMMAND)).clone();
        let mut worker = worker.map_err(notice::no_worker)?.with_timeout(timeout(&settings));
        worker.cancelled = cancelled;
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(settings.jobs.map_or(0, |jobs| jobs.get().into())).build();
        let pool = pool.map_err(notice::failed)?;
        let surveyed = pool.install(|| survey.run(worker, &given, progress)).map_err(|reason| {
            let is_unreadable = self.key.database().is_some_and(|path| Database::open(path).is_err());
            match reason {
                Error::Libclang(_) => notice::no_worker(reason),
                _ if is_unreadable => notice::bad_database(reason),
                _ => notice::failed(reason),
            }
        })?;
        let mode = Mode::of(survey.options.refs, survey.options.signatures);
        let profile = self.key.profile.as_ref().map(|path| read_profile(path));
        Ok(Analysed { surveyed, mode, advises: settings.advice != Some(false), profile })
    }

    fn watching(mut self, open: &[OpenFile]) -> Self {
        match &self.outcome {
            Ok(analysed) => self.watch.add_survey(&analysed.surveyed, open),
            Err(_) => {
                for (file, _) in &self.files {
                    self.watch.add_as_seen(&file.path, Some(file.fingerprint), open);
                }
            }
        }
        // The first check lists every folder. Doing it here keeps that off the server's main thread.
        self.watch.changes(open);
        self
    }

    /// The canonical paths of the files that it would now read differently.
    pub fn changes(&self, open: &[OpenFile]) -> BTreeSet<PathBuf> {
        self.watch.changes(open)
    }

    /// Whether the `earlier` run still says all that this one does.
    pub fn is_same_as(&self, earlier: &CppProject, open: &[OpenFile]) -> bool {
        self.project().zip(earlier.project()).is_some_and(|(own, other)| own.is_same_as(other))
            && self.files.iter().all(|(file, _)| earlier.has(file))
            && earlier.changes(open).is_empty()
    }

    fn skip_reason(&self, file: &OpenFile) -> Option<&Notice> {
        self.files.iter().find(|(own, _)| own.canonical == file.canonical)?.1.as_ref()
    }

    /// Whether `file` has turned out to be no part of the project, and so needs a key of its own.
    pub fn lacks(&self, file: &OpenFile) -> bool {
        let is_given = !self.key.is_for_one_file() && self.has(file) && self.skip_reason(file).is_none();
        is_given && self.project().is_some_and(|project| !project.covers(&file.canonical))
    }

    /// Whether it was read for `file`.
    pub fn has(&self, file: &OpenFile) -> bool {
        self.files.iter().any(|(own, _)| own.canonical == file.canonical)
    }

    /// What it found in `file`. The edits hold as long as it has no [`CppProject::changes`].
    pub fn document(self: &Arc<Self>, file: &OpenFile) -> CppDocument {
        let analysed = match (&self.outcome, self.skip_reason(file)) {
            (Ok(analysed), None) => analysed,
            (_, Some(notice)) | (Err(notice), None) => return CppDocument::unread(vec![notice.clone()]),
        };
        if self.files.iter().any(|(own, _)| file.outdates(own)) {
            return CppDocument::unread(vec![notice::open_twice()]);
        }
        let (project, path) = (&analysed.surveyed.project, &file.canonical);
        let found = project.file(path, file.text.as_bytes()).map_err(|reason| match project.failures().get(path) {
            Some(failure) if project.failure(path).is_some() => notice::unread(path, failure),
            _ => notice::failed(reason),
        });
        self.describe(analysed, file, found).proved_by(self.clone())
    }

    fn describe(&self, analysed: &Analysed, file: &OpenFile, found: Result<CppFile, Notice>) -> CppDocument {
        let Surveyed { project, guessed, cache_error, .. } = &analysed.surveyed;
        let path = &file.canonical;
        let mut notices = Vec::new();
        if let Err(notice) = &found {
            notices.push(notice.clone());
        }
        if self.key.database().is_none() && file.path.exists() {
            notices.push(notice::no_database());
        }
        if guessed.contains(path) {
            notices.push(notice::not_in_build());
        }
        notices
            .extend(path.ancestors().find(|folder| folder.join(journal::NAME).is_file()).map(notice::interrupted_edit));
        if project.has_newer_standard(path) {
            notices.push(notice::newer_standard());
        }
        let unread = Vec::from_iter(project.failures().iter().filter(|(other, _)| *other != path && !is_header(other)));
        if let Some((first, failure)) = unread.first() {
            notices.push(notice::unread_units(unread.len(), first, &failure.reason));
        }
        if let Some(trouble) = cache_error {
            notices.push(notice::no_cache(trouble));
        }
        let Ok(found) = found else { return CppDocument::unread(notices) };
        let costs = self.costs(analysed, file).unwrap_or_else(|notice| {
            notices.push(notice);
            None
        });
        CppDocument::new(path, found, analysed.advises, costs, notices)
    }

    fn costs(&self, analysed: &Analysed, file: &OpenFile) -> Result<Option<Costs>, Notice> {
        let Some(profile) = &analysed.profile else { return Ok(None) };
        let (profile, path) = (profile.as_ref().map_err(notice::no_costs)?, &file.canonical);
        let mut profiled = self.session.profiled.lock().unwrap_or_else(PoisonError::into_inner);
        // The profiled text may be the current one, the one that matched last time, or the one on disk.
        let on_disk = std::iter::once_with(|| read_text(path).ok().map(Arc::from));
        for then in [Some(file.text.clone()), profiled.get(path).cloned()].into_iter().chain(on_disk).flatten() {
            match Costs::of(profile, analysed.mode, path, &then, &file.text) {
                None => return Ok(None),
                Some(Err(_)) => {}
                Some(Ok(costs)) => {
                    profiled.insert(path.clone(), then);
                    return Ok(Some(costs));
                }
            }
        }
        Err(notice::no_costs("the profile is of another text of this file"))
    }

    /// Whether [`CppProject::draft`] is worth trying for `file`, provided that nothing else has changed.
    pub fn can_draft(&self, file: &OpenFile) -> bool {
        let is_wanted = self.has(file) && self.skip_reason(file).is_none();
        is_wanted && self.project().is_some_and(|project| Drafter::suits(project, &file.canonical))
    }

    /// Gets ready for drafts, which takes seconds on a large project.
    pub fn prepare_drafts(&self) {
        if self.files.iter().any(|(file, _)| self.can_draft(file)) {
            self.drafter();
        }
    }

    fn drafter(&self) -> Option<&Mutex<Drafter>> {
        let texts = self.files.iter().map(|(file, _)| (&*file.canonical, &*file.text));
        self.drafter.get_or_init(|| Drafter::new(self.project()?, texts).ok().map(Mutex::new)).as_ref()
    }

    /// Builds the preamble of `file`, as that was read.
    pub fn prepare_preamble(&self, file: &OpenFile, preambles: &mut Preambles) {
        if let Some((project, text)) = self.project().zip(self.text_of(&file.canonical).ok()) {
            Drafter::prepare(project, &file.canonical, &text, preambles);
        }
    }

    /// The hints for a newer text of `file`, which give no edits.
    pub fn draft(&self, file: &OpenFile, preambles: &mut Preambles) -> Option<CppDocument> {
        let (analysed, path) = (self.outcome.as_ref().ok()?, &file.canonical);
        let found = self.drafter()?.lock().ok()?.draft(&analysed.surveyed.project, path, &file.text, preambles)?;
        Some(self.describe(analysed, file, found.map_err(|failure| notice::unread(path, &failure))))
    }
}

impl Proved for CppProject {
    fn project(&self) -> Option<&sysm_cpp_project::Project> {
        self.outcome.as_ref().ok().map(|analysed| &analysed.surveyed.project)
    }

    fn text_of(&self, path: &Path) -> Result<String, FileError> {
        match self.files.iter().find(|(file, _)| file.canonical == path) {
            Some((file, _)) => Ok(file.text.to_string()),
            None => read_text(path),
        }
    }
}
