//! One reading of a project, for the files that are open in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ignore::WalkBuilder;
use sysm_cpp::{Database, is_c_source, is_header, is_source};

use super::CppDocument;
use super::costs::Costs;
use super::home::{Home, OpenFile};
use super::notice::{Notice, missing_header};
use super::watch::{Look, Watch};
use crate::cpp::profile::{Mode, SavedProfile};
use crate::cpp::{CppFile, Draft, Drafter, Given, Preambles, Progress, Role, Survey, Surveyed, Task, Worker};
use crate::settings::{Settings, read_text};

/// What lasts from one reading to the next.
#[derive(Debug, Default)]
pub struct Reader {
    argument: Option<String>,
    /// libclang is looked for only once a C++ file is opened.
    worker: OnceLock<Result<Worker, String>>,
    /// Each file's text when it last matched a profile.
    profiled: Mutex<BTreeMap<PathBuf, Arc<str>>>,
}

impl Reader {
    /// One that reads C++ by running this program with `argument`.
    pub fn new(argument: Option<&str>) -> Self {
        Reader { argument: argument.map(String::from), ..Reader::default() }
    }

    fn worker(&self) -> Result<Worker, String> {
        let find = || Worker::of_this_program(self.argument.as_ref().ok_or("this server wasn't set up to read C++")?);
        self.worker.get_or_init(find).clone()
    }
}

/// What the command line would find in some files.
pub struct CppProject {
    reader: Arc<Reader>,
    home: Home,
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
    profile: Option<Result<SavedProfile, String>>,
}

impl CppProject {
    /// Reads the project of `files`, with all that is `open` taken from memory. `None` if it was cancelled.
    pub fn read(
        reader: &Arc<Reader>,
        home: &Home,
        files: &[OpenFile],
        open: &[OpenFile],
        cancelled: Arc<AtomicBool>,
        progress: &dyn Progress,
    ) -> Option<Self> {
        let mut project = CppProject::unread(reader, home, files, "");
        project.outcome = project.analyse(open, cancelled.clone(), progress);
        (!cancelled.load(Ordering::Relaxed)).then(|| project.watching(open))
    }

    /// One whose reading met a bug. It is read again once one of `files` changes.
    pub fn failed(reader: &Arc<Reader>, home: &Home, files: &[OpenFile], reason: &str) -> Self {
        CppProject::unread(reader, home, files, reason).watching(files)
    }

    fn unread(reader: &Arc<Reader>, home: &Home, files: &[OpenFile], reason: &str) -> Self {
        let files = files.iter().map(|file| (file.clone(), None)).collect();
        let (outcome, watch, drafter) = (Err(Notice::failed(reason)), Watch::new(), OnceLock::new());
        CppProject { reader: reader.clone(), home: home.clone(), files, outcome, watch, drafter }
    }

    fn analyse(
        &mut self,
        open: &[OpenFile],
        cancelled: Arc<AtomicBool>,
        progress: &dyn Progress,
    ) -> Result<Analysed, Notice> {
        let Home { settings, profile, .. } = &self.home;
        settings.iter().chain(self.home.database()).chain(profile).for_each(|path| self.watch.add_as_it_is(path));
        let settings: Settings = settings
            .as_deref()
            .map_or(Ok(Settings::default()), Settings::read)
            .map_err(|it| Notice::bad_settings(&it))?;
        settings.models.iter().for_each(|path| self.watch.add_as_it_is(&settings.folder.join(path)));
        let (survey, given) = self.plan(&settings, open).map_err(|reason| Notice::bad_settings(&reason))?;
        let mut worker =
            self.reader.worker().map_err(|reason| Notice::no_reader(&reason))?.with_timeout(settings.timeout());
        worker.cancelled = cancelled;
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(settings.jobs.map_or(0, |jobs| jobs.get().into())).build();
        let pool = pool.map_err(|error| Notice::failed(&error.to_string()))?;
        let surveyed = pool.install(|| survey.run(worker, &given, progress)).map_err(|reason| {
            let is_unreadable = self.home.database().is_some_and(|path| Database::open(path).is_err());
            if is_unreadable { Notice::bad_database(&reason) } else { Notice::failed(&reason) }
        })?;
        let parse =
            |path: &PathBuf| SavedProfile::parse(&read_text(path)?).map_err(|why| format!("{}: {why}", path.display()));
        let (mode, profile) = (Mode::of(survey.job.refs, survey.job.signatures), self.home.profile.as_ref().map(parse));
        Ok(Analysed { surveyed, mode, advises: settings.advice != Some(false), profile })
    }

    /// What to read, and how.
    fn plan(&mut self, settings: &Settings, open: &[OpenFile]) -> Result<(Survey, Vec<Given>), String> {
        let (mut survey, excluded) = (settings.survey(Task::Infer)?, settings.excluded()?);
        settings.choose_edits(&mut survey.job)?;
        let is_unsaved = |file: &&OpenFile| !std::fs::read(&file.canonical).is_ok_and(|it| it == file.text.as_bytes());
        let unsaved = open.iter().filter(is_unsaved).map(|file| (file.canonical.clone(), file.text.as_bytes().into()));
        (survey.job.unsaved, survey.job.is_for_editor) = (unsaved.collect(), true);
        // With no database, nothing says which other files define what this one calls.
        survey.is_partial = self.home.database().is_none();
        let is_excluded = |path: &Path| {
            path.strip_prefix(&settings.folder)
                .is_ok_and(|own| own.is_relative() && excluded.matched_path_or_any_parents(own, false).is_ignore())
        };
        let mut given = Vec::new();
        for (OpenFile { path, canonical, .. }, refusal) in &mut self.files {
            if !is_source(path) && !is_header(path) {
                *refusal = Some(Notice::not_named_as_cpp());
            } else if is_excluded(canonical) {
                *refusal = Some(Notice::excluded());
            } else {
                given.push(Given::new(path, Role::Named).unwrap_or_else(|_| Given::unsaved(canonical)));
            }
        }
        if survey.job.signatures && !survey.is_partial && !given.is_empty() {
            // A signature is declared all over the project, which is what `sysm infer` in its folder would take.
            let walk = WalkBuilder::new(&settings.folder).require_git(false).git_global(false).build().flatten();
            let code =
                walk.map(ignore::DirEntry::into_path).filter(|it| is_source(it) || is_header(it) || is_c_source(it));
            given.extend(code.filter(|path| !is_excluded(path)).filter_map(|path| Given::new(&path, Role::Found).ok()));
        }
        Ok((survey, given))
    }

    fn watching(mut self, open: &[OpenFile]) -> Self {
        self.files.iter().for_each(|(file, _)| self.watch.add_as_seen(&file.path, Some(file.fingerprint), open));
        let Ok(Analysed { surveyed: Surveyed { project, skipped, include_folders, .. }, .. }) = &self.outcome else {
            return self;
        };
        project.inputs().for_each(|(path, fingerprint)| self.watch.add_as_seen(path, Some(fingerprint), open));
        let folders =
            project.inputs().filter_map(|(path, _)| path.parent()).chain(include_folders.iter().map(|it| &**it));
        let folders = BTreeSet::from_iter(folders);
        folders.iter().for_each(|folder| self.watch.add_folder(folder));
        let missing = BTreeSet::from_iter(project.failures().values().filter_map(missing_header));
        let sought = missing.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
        let unparsed = project.failures().keys().filter(|&file| project.inputs().all(|(path, _)| path != file));
        sought.chain(unparsed.chain(skipped).cloned()).for_each(|path| self.watch.add_as_seen(&path, None, open));
        // The first look reads every file, and is better taken here than by whoever waits for a hint.
        self.watch.changes(open, Look::Quick);
        self
    }

    /// The canonical paths of the files that it would now read differently.
    pub fn changes(&self, open: &[OpenFile], look: Look) -> BTreeSet<PathBuf> {
        self.watch.changes(open, look)
    }

    /// Whether it was read for `file`.
    pub fn has(&self, file: &OpenFile) -> bool {
        self.files.iter().any(|(own, _)| own.canonical == file.canonical)
    }

    /// What it found in `file`. The edits hold as long as it has no [`CppProject::changes`].
    pub fn document(self: &Arc<Self>, file: &OpenFile) -> CppDocument {
        let refusal = self.files.iter().find(|(own, _)| own.canonical == file.canonical).and_then(|(_, it)| it.clone());
        let analysed = match (&self.outcome, refusal) {
            (Ok(analysed), None) => analysed,
            (_, Some(notice)) => return CppDocument::unread(vec![notice]),
            (Err(notice), None) => return CppDocument::unread(vec![notice.clone()]),
        };
        let (project, path) = (&analysed.surveyed.project, &file.canonical);
        let found = project.file(path, file.text.as_bytes()).map_err(|reason| match project.failures().get(path) {
            Some(failure) if project.failure(path).is_some() => Notice::unread(path, failure),
            _ => Notice::failed(&reason),
        });
        self.describe(analysed, file, found).proved_by(self.clone())
    }

    fn describe(&self, analysed: &Analysed, file: &OpenFile, found: Result<CppFile, Notice>) -> CppDocument {
        let (Surveyed { project, guessed, cache_trouble, .. }, path) = (&analysed.surveyed, &file.canonical);
        let mut notices = Vec::from_iter(found.as_ref().err().cloned());
        notices.extend((self.home.database().is_none() && file.path.exists()).then(Notice::no_database));
        notices.extend(guessed.contains(path).then(Notice::not_in_build));
        let unread = Vec::from_iter(project.failures().iter().filter(|(other, _)| *other != path && !is_header(other)));
        notices
            .extend(unread.first().map(|(first, failure)| Notice::unread_units(unread.len(), first, &failure.reason)));
        notices.extend(cache_trouble.as_deref().map(Notice::no_cache));
        let Ok(found) = found else { return CppDocument::unread(notices) };
        let costs = self.costs(analysed, file).unwrap_or_else(|reason| {
            notices.push(Notice::no_costs(&reason));
            None
        });
        CppDocument::new(path, found, analysed.advises, costs, notices)
    }

    fn costs(&self, analysed: &Analysed, file: &OpenFile) -> Result<Option<Costs>, String> {
        let Some(profile) = &analysed.profile else { return Ok(None) };
        let (profile, path) = (profile.as_ref()?, &file.canonical);
        let mut profiled = self.reader.profiled.lock().unwrap_or_else(PoisonError::into_inner);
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
        Err("the profile is of another text of this file".into())
    }

    pub(super) fn project(&self) -> Option<&crate::cpp::Project> {
        self.outcome.as_ref().ok().map(|analysed| &analysed.surveyed.project)
    }

    /// The text of the file at the canonical `path`, as it was read.
    pub(super) fn text_of(&self, path: &Path) -> Result<String, String> {
        match self.files.iter().find(|(file, _)| file.canonical == path) {
            Some((file, _)) => Ok(file.text.to_string()),
            None => read_text(path).map_err(|reason| format!("{reason}; open it, and try again")),
        }
    }

    /// Whether [`CppProject::draft`] is worth trying for `file`, provided that nothing else has changed.
    pub fn can_draft(&self, file: &OpenFile) -> bool {
        let is_refused =
            |(own, refusal): &(OpenFile, Option<Notice>)| own.canonical == file.canonical && refusal.is_some();
        let is_wanted = self.has(file) && !self.files.iter().any(is_refused);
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
        let found = match self.drafter()?.lock().ok()?.draft(&analysed.surveyed.project, path, &file.text, preambles)? {
            Draft::Read(found) => Ok(found),
            Draft::Broken(failure) => Err(Notice::unread(path, &failure)),
        };
        Some(self.describe(analysed, file, found))
    }
}
