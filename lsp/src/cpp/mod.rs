//! Which reading of its project each open C++ file goes by, and when a project is read again.
//!
//! Nothing here is told what has changed. [`Projects::review`] compares the open files and the disk with what each
//! reading saw, and withdraws whatever no longer holds. An edit needs more: a reading that began after it was asked for.

mod background;

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use lsp_types::Uri;
use sysm_driver::editor::cpp::{CppDocument, CppProject, Home, OpenFile};

pub(crate) use background::Event;
use background::{Background, Reading};

/// A project is too dear to read between two keystrokes.
const TYPING_PAUSE: Duration = Duration::from_millis(500);
/// The disk is looked at this often, or less if that would take more than a fiftieth of the time.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

/// What is known of an open file comes from a reading, which has a serial number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// No reading holds.
    Missing,
    /// Only this file has changed since, so it has hints.
    Draft(u64),
    /// Nothing has changed since, so it has edits too.
    Proof(u64),
}

pub(crate) struct Tracked {
    pub file: OpenFile,
    home: Home,
    pub basis: Basis,
    pub document: Option<Arc<CppDocument>>,
    /// The draft that it waits for.
    ticket: Option<u64>,
    touched: Instant,
    /// Its project lacks it.
    is_stray: bool,
    /// When an edit that isn't yet proved was asked for, and when the last reading that agreed with its basis began.
    asked: Option<Instant>,
    proved: Option<Instant>,
}

impl Tracked {
    /// Whether a reading that began after `moment` has proved its edits.
    pub fn is_proved_since(&self, moment: Instant) -> bool {
        self.proved >= Some(moment)
    }

    /// Whether an edit has been asked for since its last proof.
    fn is_awaited(&self) -> bool {
        self.asked.is_some()
    }

    fn home_now(&self, profile: Option<&Path>) -> Home {
        let home = Home::of(&self.file, profile);
        if self.is_stray { home.with_stray(&self.file) } else { home }
    }
}

#[derive(Clone)]
struct Numbered {
    serial: u64,
    project: Arc<CppProject>,
    /// When the last reading that gave it began.
    started: Instant,
}

pub(crate) struct Projects {
    background: Background,
    pub files: HashMap<Uri, Tracked>,
    /// The latest reading of each project. Before it comes one that a file still compiled in, if it no longer does.
    readings: HashMap<Home, Vec<Numbered>>,
    running: Option<Reading>,
    /// The profile that the client's settings name.
    pub profile: Option<PathBuf>,
    last_serial: u64,
    not_before: Instant,
    next_look: Instant,
}

impl Projects {
    pub fn new(cpp_worker: Option<&str>, events: Sender<Event>) -> io::Result<Self> {
        let (background, now) = (Background::new(cpp_worker, events)?, Instant::now());
        let (files, readings, running, profile, last_serial) = Default::default();
        Ok(Projects { background, files, readings, running, profile, last_serial, not_before: now, next_look: now })
    }

    /// Takes the newest text of a document.
    pub fn hold(&mut self, uri: &Uri, path: &Path, text: &str) {
        let (file, touched) = (OpenFile::new(path, text), Instant::now());
        if let Some(running) = self.running.as_ref().filter(|it| it.open.iter().any(|old| file.outdates(old))) {
            running.cancel();
        }
        let (home, is_stray) =
            (Home::of(&file, self.profile.as_deref()), self.files.get(uri).is_some_and(|it| it.is_stray));
        let (basis, (document, ticket, asked, proved)) = (Basis::Missing, Default::default());
        let tracked = Tracked { file, home, basis, document, ticket, touched, is_stray, asked, proved };
        if self.files.insert(uri.clone(), tracked).is_some() {
            self.not_before = touched + TYPING_PAUSE;
        }
    }

    /// Has the project of a document read again at once, since an edit is asked for.
    pub fn ask_for_proof(&mut self, uri: &Uri) {
        self.not_before = Instant::now();
        self.files.get_mut(uri).into_iter().for_each(|tracked| tracked.asked = Some(self.not_before));
    }

    /// Gives each file the best basis that holds, and says which files now have another document.
    pub fn review(&mut self) -> Vec<Uri> {
        let (started, open) = (Instant::now(), self.open_files(|_| true));
        let (mut changes, mut revised) = (HashMap::new(), Vec::new());
        for (uri, tracked) in &mut self.files {
            tracked.home = tracked.home_now(self.profile.as_deref());
            let basis_in = |reading: &Numbered| {
                let Numbered { serial, project, .. } = reading;
                let changed = changes.entry(*serial).or_insert_with(|| project.changes(&open));
                if changed.is_empty() && project.has(&tracked.file) {
                    return Some((Basis::Proof(*serial), reading.clone()));
                }
                let is_alone = changed.iter().all(|path| *path == tracked.file.canonical);
                (is_alone && project.can_draft(&tracked.file)).then(|| (Basis::Draft(*serial), reading.clone()))
            };
            let found = self.readings.get(&tracked.home).into_iter().flatten().rev().find_map(basis_in);
            let basis = found.as_ref().map_or(Basis::Missing, |&(basis, _)| basis);
            tracked.proved =
                found.as_ref().filter(|_| matches!(basis, Basis::Proof(_))).map(|(_, reading)| reading.started);
            tracked.asked.take_if(|asked| tracked.proved >= Some(*asked));
            if basis == tracked.basis {
                continue;
            }
            (tracked.basis, tracked.document, tracked.ticket) = (basis, None, None);
            match found {
                Some((Basis::Proof(_), reading)) => {
                    tracked.document = Some(Arc::new(reading.project.document(&tracked.file)))
                }
                Some((_, reading)) => {
                    self.last_serial += 1;
                    tracked.ticket = Some(self.last_serial);
                    self.background.draft(&reading.project, uri, &tracked.file, tracked.ticket);
                }
                None => {}
            }
            revised.push(uri.clone());
        }
        self.next_look = Instant::now() + LOOK_INTERVAL.max(50 * started.elapsed());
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
    fn unread_home(&self) -> Option<&Home> {
        let lacks_proof =
            |tracked: &Tracked| (tracked.proved.is_none() || tracked.is_awaited()) && tracked.ticket.is_none();
        self.latest(lacks_proof).filter(|_| self.running.is_none()).map(|(_, tracked)| &tracked.home)
    }

    /// When there is next something to do, if no message comes first.
    pub fn due(&self) -> Option<Instant> {
        let look = (!self.files.is_empty()).then_some(self.next_look);
        look.into_iter().chain(self.unread_home().map(|_| self.not_before)).min()
    }

    /// Starts the reading that is due, if one is.
    pub fn read_if_due(&mut self) -> io::Result<()> {
        let Some(home) = self.unread_home().filter(|_| self.not_before <= Instant::now()) else { return Ok(()) };
        let (files, open) = (self.open_files(|tracked| tracked.home == *home), self.open_files(|_| true));
        let last = self.readings.get(home).and_then(|readings| readings.last()).map(|last| last.project.clone());
        let is_awaited = self.files.values().any(|tracked| tracked.home == *home && tracked.is_awaited());
        self.running = Some(self.background.read(home.clone(), files, open, last, is_awaited)?);
        Ok(())
    }

    /// Takes what a reading found, and gives the readings that are no longer needed. Freeing those takes a while.
    pub fn take_reading(&mut self, project: Option<Arc<CppProject>>) -> impl Send + use<> {
        let mut dropped = Vec::new();
        let Some((Reading { home, started, .. }, project)) = self.running.take().zip(project) else { return dropped };
        self.files
            .values_mut()
            .for_each(|tracked| tracked.is_stray |= tracked.home == home && project.lacks(&tracked.file));
        let last = self.readings.get_mut(&home).and_then(|readings| readings.last_mut());
        if let Some(last) = last.filter(|last| Arc::ptr_eq(&last.project, &project)) {
            last.started = started;
            return dropped;
        }
        let (mut readings, files) = (self.readings.remove(&home).unwrap_or_default(), self.files.values());
        let broken = Vec::from_iter(files.filter(|it| it.home == home && !project.can_draft(&it.file)));
        let spare = readings.iter().rposition(|old| broken.iter().any(|tracked| old.project.can_draft(&tracked.file)));
        let spare = spare.map(|index| readings.remove(index));
        let unused = self.readings.extract_if(|other, _| self.files.values().all(|tracked| tracked.home != *other));
        dropped.extend(unused.flat_map(|(_, readings)| readings).chain(readings));
        if let Some((uri, tracked)) =
            self.latest(|it| it.home == home && it.ticket.is_none() && project.can_draft(&it.file))
        {
            self.background.draft(&project, uri, &tracked.file, None);
        }
        self.last_serial += 1;
        self.readings
            .insert(home, spare.into_iter().chain([Numbered { serial: self.last_serial, project, started }]).collect());
        dropped
    }

    /// Takes a draft, and gives its document if that still waits for it.
    pub fn take_draft(&mut self, ticket: u64, document: Option<Box<CppDocument>>) -> Option<Uri> {
        let (uri, tracked) = self.files.iter_mut().find(|(_, tracked)| tracked.ticket == Some(ticket))?;
        if document.is_some() && !tracked.is_awaited() {
            // A draft can take longer than the pause, and the typist may be waiting for it.
            self.not_before = Instant::now() + TYPING_PAUSE;
        }
        (tracked.document, tracked.ticket) = (document.map(Arc::from), None);
        Some(uri.clone())
    }
}

impl Drop for Projects {
    fn drop(&mut self) {
        self.running.iter().for_each(Reading::stop);
    }
}
