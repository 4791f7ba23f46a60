//! Which run of the analysis each open C++ file gets its results from, and when the next run starts.
//!
//! Nothing here is told what has changed. [`Projects::revalidate`] compares the open files and the disk with what each
//! run saw, and withdraws whatever no longer holds. An edit needs more: a run that began after it was asked for.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sysm_base::host::editor::{Listener, ProjectFile, Projects, Proof};
use sysm_base::large_stack_thread;

use super::background::{Background, Event, RunningSurvey};
use super::document::CppDocument;
use super::key::{Keys, ProjectKey};
use super::open_file::OpenFile;
use super::project::CppProject;

/// A run costs too much to start between two keystrokes.
const TYPING_PAUSE: Duration = Duration::from_millis(500);
/// The disk is polled this often, or less if that would take more than a fiftieth of the time.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The run that an open file's results come from, by its serial number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Basis {
    /// No run is current.
    Missing,
    /// Only this file has changed since, so it has hints.
    Draft(u64),
    /// Nothing has changed since, so it has edits too.
    Proof(u64),
}

struct Tracked {
    file: OpenFile,
    key: ProjectKey,
    basis: Basis,
    document: Option<Arc<CppDocument>>,
    /// The draft that it waits for.
    draft_id: Option<u64>,
    touched: Instant,
    is_outside_project: bool,
    /// When an edit that isn't yet proved was asked for.
    asked: Option<Instant>,
    /// When the last run that confirmed its basis began.
    proved: Option<Instant>,
}

impl Tracked {
    /// Whether an edit has been asked for since its last proof.
    fn is_awaited(&self) -> bool {
        self.asked.is_some()
    }
}

#[derive(Clone)]
struct FinishedRun {
    serial: u64,
    project: Arc<CppProject>,
    /// When the last run that gave it began.
    started: Instant,
}

pub(crate) struct CppProjects {
    background: Background,
    files: HashMap<String, Tracked>,
    /// The latest run of each project. While a file doesn't compile, the last run in which it did comes first.
    runs: HashMap<ProjectKey, Vec<FinishedRun>>,
    running: Option<RunningSurvey>,
    keys: Keys,
    last_serial: u64,
    /// The next run starts no earlier than this.
    not_before: Instant,
    next_poll: Instant,
}

impl CppProjects {
    pub fn new(listener: Arc<dyn Listener>) -> io::Result<Self> {
        let background = Background::new(listener)?;
        let now = Instant::now();
        Ok(CppProjects {
            background,
            files: HashMap::new(),
            runs: HashMap::new(),
            running: None,
            keys: Keys::default(),
            last_serial: 0,
            not_before: now,
            next_poll: now,
        })
    }

    /// Those that `picks` accepts. Of a file that is open under two names, only the text that was touched last counts.
    fn open_files(&self, picks: impl Fn(&Tracked) -> bool) -> Vec<OpenFile> {
        let mut all = Vec::from_iter(self.files.values());
        all.sort_by_key(|tracked| tracked.touched);
        let latest = HashMap::<_, _>::from_iter(all.iter().map(|tracked| (&tracked.file.canonical, &tracked.file)));
        let picked = all.into_iter().filter(|tracked| picks(tracked)).map(|tracked| &tracked.file.canonical);
        BTreeSet::from_iter(picked).into_iter().map(|path| latest[path].clone()).collect()
    }

    /// The file that was touched last, among those that `picks` accepts.
    fn latest(&self, picks: impl Fn(&Tracked) -> bool) -> Option<(&String, &Tracked)> {
        self.files.iter().filter(|(_, tracked)| picks(tracked)).max_by_key(|(_, tracked)| tracked.touched)
    }

    /// The project to read next. A draft that is under way goes first.
    fn next_to_run(&self) -> Option<&ProjectKey> {
        if self.running.is_some() {
            return None;
        }
        let lacks_proof =
            |tracked: &Tracked| (tracked.proved.is_none() || tracked.is_awaited()) && tracked.draft_id.is_none();
        self.latest(lacks_proof).map(|(_, tracked)| &tracked.key)
    }

    /// Takes what a run found.
    fn finish_run(&mut self, project: Option<Arc<CppProject>>) {
        let Some((RunningSurvey { key, started, .. }, project)) = self.running.take().zip(project) else { return };
        for tracked in self.files.values_mut() {
            if tracked.key == key && project.lacks(&tracked.file) {
                tracked.is_outside_project = true;
            }
        }
        let last = self.runs.get_mut(&key).and_then(|runs| runs.last_mut());
        if let Some(last) = last.filter(|last| Arc::ptr_eq(&last.project, &project)) {
            last.started = started;
            return;
        }
        let mut runs = self.runs.remove(&key).unwrap_or_default();
        let broken = Vec::from_iter(self.files.values().filter(|it| it.key == key && !project.can_draft(&it.file)));
        let fallback = runs.iter().rposition(|old| broken.iter().any(|tracked| old.project.can_draft(&tracked.file)));
        let fallback = fallback.map(|index| runs.remove(index));
        discard(runs);
        if let Some((name, tracked)) =
            self.latest(|it| it.key == key && it.draft_id.is_none() && project.can_draft(&it.file))
        {
            self.background.draft(&project, name, &tracked.file, None);
        }
        self.last_serial += 1;
        let mut kept = Vec::from_iter(fallback);
        kept.push(FinishedRun { serial: self.last_serial, project, started });
        self.runs.insert(key, kept);
    }

    /// Stores a draft, and gives the name of its file, unless that no longer waits for it.
    fn finish_draft(&mut self, draft_id: u64, document: Option<Box<CppDocument>>) -> Option<String> {
        let (name, tracked) = self.files.iter_mut().find(|(_, tracked)| tracked.draft_id == Some(draft_id))?;
        if document.is_some() && !tracked.is_awaited() {
            // A draft can take longer than the pause, and the typist may be waiting for it.
            self.not_before = Instant::now() + TYPING_PAUSE;
        }
        tracked.document = document.map(Arc::from);
        tracked.draft_id = None;
        Some(name.clone())
    }
}

impl Projects for CppProjects {
    fn update(&mut self, name: &str, path: &Path, text: &str) {
        let file = OpenFile::new(path, text);
        let touched = Instant::now();
        let is_outside_project = self.files.get(name).is_some_and(|old| old.is_outside_project);
        if let Some(running) = &self.running
            && running.open.iter().any(|old| file.outdates(old))
        {
            running.cancel();
        }
        let tracked = Tracked {
            key: self.keys.of(&file, is_outside_project),
            file,
            basis: Basis::Missing,
            document: None,
            draft_id: None,
            touched,
            is_outside_project,
            asked: None,
            proved: None,
        };
        if self.files.insert(name.into(), tracked).is_some() {
            self.not_before = touched + TYPING_PAUSE;
        }
    }

    fn ask_for_proof(&mut self, name: &str) {
        self.not_before = Instant::now();
        if let Some(tracked) = self.files.get_mut(name) {
            tracked.asked = Some(self.not_before);
        }
    }

    fn revalidate(&mut self) -> Vec<String> {
        let (started, open) = (Instant::now(), self.open_files(|_| true));
        let (mut changes, mut revised) = (HashMap::new(), Vec::new());
        for (name, tracked) in &mut self.files {
            tracked.key = self.keys.of(&tracked.file, tracked.is_outside_project);
            let basis_in = |run: &FinishedRun| {
                let FinishedRun { serial, project, .. } = run;
                let changed = changes.entry(*serial).or_insert_with(|| project.changes(&open));
                if changed.is_empty() && project.has(&tracked.file) {
                    return Some((Basis::Proof(*serial), run.clone()));
                }
                let is_alone = changed.iter().all(|path| *path == tracked.file.canonical);
                (is_alone && project.can_draft(&tracked.file)).then(|| (Basis::Draft(*serial), run.clone()))
            };
            let found = self.runs.get(&tracked.key).into_iter().flatten().rev().find_map(basis_in);
            let basis = found.as_ref().map_or(Basis::Missing, |&(basis, _)| basis);
            tracked.proved = match &found {
                Some((Basis::Proof(_), run)) => Some(run.started),
                _ => None,
            };
            tracked.asked.take_if(|asked| tracked.proved >= Some(*asked));
            if basis == tracked.basis {
                continue;
            }
            tracked.basis = basis;
            tracked.document = None;
            tracked.draft_id = None;
            match found {
                Some((Basis::Proof(_), run)) => tracked.document = Some(Arc::new(run.project.document(&tracked.file))),
                Some((_, run)) => {
                    self.last_serial += 1;
                    tracked.draft_id = Some(self.last_serial);
                    self.background.draft(&run.project, name, &tracked.file, tracked.draft_id);
                }
                None => {}
            }
            revised.push(name.clone());
        }
        let unused = self.runs.extract_if(|key, _| self.files.values().all(|tracked| tracked.key != *key));
        discard(unused.flat_map(|(_, runs)| runs).collect());
        self.next_poll = Instant::now() + POLL_INTERVAL.max(50 * started.elapsed());
        revised
    }

    fn due(&self) -> Option<Instant> {
        if self.files.is_empty() {
            None
        } else if self.next_to_run().is_some() {
            Some(self.next_poll.min(self.not_before))
        } else {
            Some(self.next_poll)
        }
    }

    fn start_run_if_due(&mut self) -> io::Result<()> {
        let Some(key) = self.next_to_run() else { return Ok(()) };
        if Instant::now() < self.not_before {
            return Ok(());
        }
        let (files, open) = (self.open_files(|tracked| tracked.key == *key), self.open_files(|_| true));
        let last = self.runs.get(key).and_then(|runs| runs.last()).map(|last| last.project.clone());
        let is_awaited = self.files.values().any(|tracked| tracked.key == *key && tracked.is_awaited());
        self.running = Some(self.background.read(key.clone(), files, open, last, is_awaited)?);
        Ok(())
    }

    fn is_running(&self) -> bool {
        self.running.is_some()
    }

    fn close(&mut self, name: &str) {
        self.files.remove(name);
        if let Some(running) = &self.running
            && self.files.values().all(|tracked| tracked.key != running.key)
        {
            running.cancel();
        }
    }

    fn set_profile(&mut self, profile: Option<PathBuf>) {
        self.keys.profile = profile;
    }

    fn file(&self, name: &str) -> Option<ProjectFile<'_>> {
        let tracked = self.files.get(name)?;
        let proof = match (tracked.basis, tracked.proved) {
            (Basis::Proof(serial), Some(started)) => Some(Proof { serial, started }),
            _ => None,
        };
        let document = tracked.document.clone().map(|document| document as _);
        Some(ProjectFile { canonical: &tracked.file.canonical, document, proof })
    }

    fn collect(&mut self) -> Vec<String> {
        match self.background.events.try_recv() {
            Ok(Event::Read(project)) => {
                self.finish_run(project);
                self.revalidate()
            }
            Ok(Event::Drafted { draft_id, document }) => self.finish_draft(draft_id, document).into_iter().collect(),
            Err(_) => Vec::new(),
        }
    }
}

/// Freeing a project takes a while, so another thread does it.
fn discard(runs: Vec<FinishedRun>) {
    if !runs.is_empty() {
        let _ = large_stack_thread("discard").spawn(move || drop(runs));
    }
}

impl Drop for CppProjects {
    fn drop(&mut self) {
        if let Some(running) = &self.running {
            running.stop();
        }
    }
}
