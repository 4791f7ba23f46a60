//! Which run of the analysis each open C++ file gets its results from, and when the next run starts.
//!
//! Nothing here is told what has changed. [`Projects::revalidate`] compares the open files and the disk with what each
//! run saw, and withdraws whatever no longer holds. An edit needs more: a run that began after it was asked for.

mod background;

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use background::Event;
use background::{Background, Run};
use crossbeam_channel::Sender;
use lsp_types::Uri;
use sysm_cpp::editor::{CppDocument, CppProject, OpenFile, ProjectKey};

/// A run costs too much to start between two keystrokes.
const TYPING_PAUSE: Duration = Duration::from_millis(500);
/// The disk is polled this often, or less if that would take more than a fiftieth of the time.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The run that an open file's results come from, by its serial number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// No run is current.
    Missing,
    /// Only this file has changed since, so it has hints.
    Draft(u64),
    /// Nothing has changed since, so it has edits too.
    Proof(u64),
}

pub(crate) struct Tracked {
    pub file: OpenFile,
    key: ProjectKey,
    pub basis: Basis,
    pub document: Option<Arc<CppDocument>>,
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
    /// Whether a run that began after `moment` has proved its edits.
    pub fn is_proved_since(&self, moment: Instant) -> bool {
        self.proved >= Some(moment)
    }

    /// Whether an edit has been asked for since its last proof.
    fn is_awaited(&self) -> bool {
        self.asked.is_some()
    }

    fn current_key(&self, profile: Option<&Path>) -> ProjectKey {
        let key = ProjectKey::of(&self.file, profile);
        if self.is_outside_project { key.with_extra_file(&self.file) } else { key }
    }
}

#[derive(Clone)]
struct FinishedRun {
    serial: u64,
    project: Arc<CppProject>,
    /// When the last run that gave it began.
    started: Instant,
}

pub(crate) struct Projects {
    background: Background,
    pub files: HashMap<Uri, Tracked>,
    /// The latest run of each project. While a file doesn't compile, the last run in which it did comes first.
    runs: HashMap<ProjectKey, Vec<FinishedRun>>,
    running: Option<Run>,
    /// The profile that the client's settings name.
    pub profile: Option<PathBuf>,
    last_serial: u64,
    /// The next run starts no earlier than this.
    not_before: Instant,
    next_poll: Instant,
}

impl Projects {
    pub fn new(cpp_worker: Option<&str>, events: Sender<Event>) -> io::Result<Self> {
        let background = Background::new(cpp_worker, events)?;
        let now = Instant::now();
        Ok(Projects {
            background,
            files: HashMap::new(),
            runs: HashMap::new(),
            running: None,
            profile: None,
            last_serial: 0,
            not_before: now,
            next_poll: now,
        })
    }

    /// Takes the newest text of a document.
    pub fn update_file(&mut self, uri: &Uri, path: &Path, text: &str) {
        let file = OpenFile::new(path, text);
        let touched = Instant::now();
        if let Some(running) = &self.running
            && running.open.iter().any(|old| file.outdates(old))
        {
            running.cancel();
        }
        let tracked = Tracked {
            key: ProjectKey::of(&file, self.profile.as_deref()),
            file,
            basis: Basis::Missing,
            document: None,
            draft_id: None,
            touched,
            is_outside_project: self.files.get(uri).is_some_and(|old| old.is_outside_project),
            asked: None,
            proved: None,
        };
        if self.files.insert(uri.clone(), tracked).is_some() {
            self.not_before = touched + TYPING_PAUSE;
        }
    }

    /// Has the project of a document read again at once, since an edit is asked for.
    pub fn ask_for_proof(&mut self, uri: &Uri) {
        self.not_before = Instant::now();
        if let Some(tracked) = self.files.get_mut(uri) {
            tracked.asked = Some(self.not_before);
        }
    }

    /// Gives each file the best basis that holds, and says which files now have another document.
    pub fn revalidate(&mut self) -> Vec<Uri> {
        let (started, open) = (Instant::now(), self.open_files(|_| true));
        let (mut changes, mut revised) = (HashMap::new(), Vec::new());
        for (uri, tracked) in &mut self.files {
            tracked.key = tracked.current_key(self.profile.as_deref());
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
                    self.background.draft(&run.project, uri, &tracked.file, tracked.draft_id);
                }
                None => {}
            }
            revised.push(uri.clone());
        }
        self.next_poll = Instant::now() + POLL_INTERVAL.max(50 * started.elapsed());
        revised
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
    fn latest(&self, picks: impl Fn(&Tracked) -> bool) -> Option<(&Uri, &Tracked)> {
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

    /// When there is next something to do, if no message comes first.
    pub fn due(&self) -> Option<Instant> {
        if self.files.is_empty() {
            None
        } else if self.next_to_run().is_some() {
            Some(self.next_poll.min(self.not_before))
        } else {
            Some(self.next_poll)
        }
    }

    /// Starts the run that is due, if one is.
    pub fn start_run_if_due(&mut self) -> io::Result<()> {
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

    /// Takes what a run found, and gives the runs that are no longer needed. Freeing those takes a while.
    pub fn finish_run(&mut self, project: Option<Arc<CppProject>>) -> impl Send + use<> {
        let mut dropped = Vec::new();
        let Some((Run { key, started, .. }, project)) = self.running.take().zip(project) else { return dropped };
        for tracked in self.files.values_mut() {
            if tracked.key == key && project.lacks(&tracked.file) {
                tracked.is_outside_project = true;
            }
        }
        let last = self.runs.get_mut(&key).and_then(|runs| runs.last_mut());
        if let Some(last) = last.filter(|last| Arc::ptr_eq(&last.project, &project)) {
            last.started = started;
            return dropped;
        }
        let mut runs = self.runs.remove(&key).unwrap_or_default();
        let broken = Vec::from_iter(self.files.values().filter(|it| it.key == key && !project.can_draft(&it.file)));
        let fallback = runs.iter().rposition(|old| broken.iter().any(|tracked| old.project.can_draft(&tracked.file)));
        let fallback = fallback.map(|index| runs.remove(index));
        let unused = self.runs.extract_if(|other, _| self.files.values().all(|tracked| tracked.key != *other));
        dropped.extend(unused.flat_map(|(_, runs)| runs).chain(runs));
        if let Some((uri, tracked)) =
            self.latest(|it| it.key == key && it.draft_id.is_none() && project.can_draft(&it.file))
        {
            self.background.draft(&project, uri, &tracked.file, None);
        }
        self.last_serial += 1;
        let mut kept = Vec::from_iter(fallback);
        kept.push(FinishedRun { serial: self.last_serial, project, started });
        self.runs.insert(key, kept);
        dropped
    }

    /// Stores a draft, and gives the URI of its file, unless that no longer waits for it.
    pub fn finish_draft(&mut self, draft_id: u64, document: Option<Box<CppDocument>>) -> Option<Uri> {
        let (uri, tracked) = self.files.iter_mut().find(|(_, tracked)| tracked.draft_id == Some(draft_id))?;
        if document.is_some() && !tracked.is_awaited() {
            // A draft can take longer than the pause, and the typist may be waiting for it.
            self.not_before = Instant::now() + TYPING_PAUSE;
        }
        tracked.document = document.map(Arc::from);
        tracked.draft_id = None;
        Some(uri.clone())
    }
}

impl Drop for Projects {
    fn drop(&mut self) {
        if let Some(running) = &self.running {
            running.stop();
        }
    }
}
