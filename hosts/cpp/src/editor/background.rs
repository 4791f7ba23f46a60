//! The threads that read C++: one for a whole project, at low priority unless an edit waits for it, and one for drafts.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use sysm_base::host::editor::Listener;
use sysm_base::{catch_panic, large_stack_thread};
use sysm_cpp_project::Preambles;

use super::document::CppDocument;
use super::key::ProjectKey;
use super::open_file::OpenFile;
use super::project::{CppProject, Session};

/// The process shouldn't end while a thread is inside z3, and a client won't wait longer than this.
const EXIT_GRACE: Duration = Duration::from_secs(2);

/// What the threads report.
pub(super) enum Event {
    /// The run has ended. `None` if it was cancelled.
    Read(Option<Arc<CppProject>>),
    /// `None` if no draft could be made.
    Drafted { draft_id: u64, document: Option<Box<CppDocument>> },
}

struct DraftJob {
    project: Arc<CppProject>,
    name: String,
    file: OpenFile,
    /// With none, the job only builds the file's preamble.
    draft_id: Option<u64>,
}

/// A run that is under way.
pub(super) struct RunningSurvey {
    pub key: ProjectKey,
    /// The files that were open when it began.
    pub open: Vec<OpenFile>,
    pub started: Instant,
    cancelled: Arc<AtomicBool>,
    /// Closes when its thread ends.
    ended: Receiver<()>,
}

impl RunningSurvey {
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn stop(&self) {
        self.cancel();
        let _ = self.ended.recv_timeout(EXIT_GRACE);
    }
}

pub(super) struct Background {
    session: Arc<Session>,
    reporter: Reporter,
    pub events: Receiver<Event>,
    drafts: Sender<DraftJob>,
}

#[derive(Clone)]
struct Reporter {
    events: Sender<Event>,
    listener: Arc<dyn Listener>,
}

impl Reporter {
    fn send(&self, event: Event) {
        let _ = self.events.send(event);
        self.listener.wake();
    }
}

impl Background {
    pub fn new(listener: Arc<dyn Listener>) -> io::Result<Self> {
        let ((drafts, jobs), (sender, events)) = (unbounded(), unbounded());
        let reporter = Reporter { events: sender, listener };
        let report = reporter.clone();
        large_stack_thread("drafts").spawn(move || make_drafts(&jobs, &report))?;
        Ok(Background { session: Arc::default(), reporter, events, drafts })
    }

    /// Starts a run on the project of `files`. If nothing has changed, it reports `last`, whose drafts are ready.
    pub fn read(
        &self,
        key: ProjectKey,
        files: Vec<OpenFile>,
        open: Vec<OpenFile>,
        last: Option<Arc<CppProject>>,
        is_awaited: bool,
    ) -> io::Result<RunningSurvey> {
        let (running, ended) = bounded::<()>(0);
        let cancelled = Arc::<AtomicBool>::default();
        let run = RunningSurvey {
            key: key.clone(),
            open: open.clone(),
            started: Instant::now(),
            cancelled: cancelled.clone(),
            ended,
        };
        let (session, reporter) = (self.session.clone(), self.reporter.clone());
        large_stack_thread("project").spawn(move || {
            if !is_awaited {
                lower_priority();
            }
            let read = || CppProject::read(&session, &key, &files, &open, cancelled, &*reporter.listener);
            let project =
                catch_panic(read).unwrap_or_else(|bug| Some(CppProject::failed(&session, &key, &files, &bug)));
            let project = project.map(|new| match last {
                Some(last) if new.is_same_as(&last, &open) => last,
                _ => Arc::new(new),
            });
            drop(running);
            reporter.send(Event::Read(project.clone()));
            if let Some(project) = project {
                let _ = catch_panic(|| project.prepare_drafts());
            }
        })?;
        Ok(run)
    }

    pub fn draft(&self, project: &Arc<CppProject>, name: &str, file: &OpenFile, draft_id: Option<u64>) {
        let _ =
            self.drafts.send(DraftJob { project: project.clone(), name: name.into(), file: file.clone(), draft_id });
    }
}

/// On Linux a priority is one thread's, and passes to the threads and processes that it starts. Elsewhere it would
/// slow the whole server.
fn lower_priority() {
    // The lowest would all but stop a run for as long as a build runs.
    const LOW: i32 = 10;
    if cfg!(target_os = "linux") {
        let _ = rustix::process::setpriority_process(None, LOW);
    }
}

fn make_drafts(jobs: &Receiver<DraftJob>, report: &Reporter) {
    let (mut preambles, mut waiting) = (Preambles::default(), Vec::<DraftJob>::new());
    loop {
        let first = if waiting.is_empty() { jobs.recv().ok() } else { None };
        for job in first.into_iter().chain(jobs.try_iter()) {
            waiting.retain(|older| older.name != job.name);
            waiting.push(job);
        }
        let Some(DraftJob { project, file, draft_id, .. }) = waiting.pop() else { return };
        let Some(draft_id) = draft_id else {
            let _ = catch_panic(|| project.prepare_preamble(&file, &mut preambles));
            continue;
        };
        let document = catch_panic(|| project.draft(&file, &mut preambles)).ok().flatten();
        report.send(Event::Drafted { draft_id, document: document.map(Box::new) });
    }
}
