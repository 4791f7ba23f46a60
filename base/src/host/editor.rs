//! How a host serves an editor. Nothing here knows a protocol.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::bids::Bids;
use crate::Span;
use crate::progress::Progress;

pub enum Editor {
    /// Each text is analysed by itself, when something is asked of it.
    Alone(Parser),
    /// Files are analysed with their projects, in the background.
    InProjects(Box<dyn Projects>),
}

/// Takes the path of a file, which need not exist, and its text.
pub type Parser = fn(&Path, &str) -> Box<dyn LoneDocument>;

pub trait LoneDocument: Bids {
    /// The document for a later text of the file. It may keep what hasn't changed.
    fn revised(self: Box<Self>, text: &str) -> Box<dyn LoneDocument>;
}

pub trait ProjectDocument: Bids {
    /// Why it has fewer hints than it might, the most serious first.
    fn notices(&self) -> &[Notice];

    fn fix_count(&self) -> FixCount;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FixCount {
    pub all: usize,
    /// Those that rest on a doubt.
    pub doubtful: usize,
}

/// A cause with its remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// A few words, for a status bar.
    pub summary: &'static str,
    pub message: String,
    /// The file wasn't analysed at all.
    pub is_blocking: bool,
    /// Where to show it in the text, if it is worth that.
    pub span: Option<Span>,
}

/// Hears from a host's background threads.
pub trait Listener: Progress + Send {
    /// Asks for a call of [`Projects::collect`].
    fn wake(&self);
}

/// A host's open files, and its runs on their projects. Each file is known by the editor's name for it.
///
/// The thread that answers the editor makes every call, so none may take long.
pub trait Projects {
    /// Takes the newest text of a file. It has no document until [`Projects::revalidate`] gives it one.
    fn update(&mut self, name: &str, path: &Path, text: &str);

    fn close(&mut self, name: &str);

    /// Has hints show the costs from this saved profile, instead of the project's own.
    fn set_profile(&mut self, profile: Option<PathBuf>);

    fn file(&self, name: &str) -> Option<ProjectFile<'_>>;

    /// Has the project of a file read again at once, since an edit is asked for.
    fn ask_for_proof(&mut self, name: &str);

    /// Withdraws whatever no longer holds. Gives the files whose documents have changed.
    fn revalidate(&mut self) -> Vec<String>;

    /// Takes one result from the background. Gives the files whose documents have changed.
    fn collect(&mut self) -> Vec<String>;

    /// When to revalidate and to start a run, if nothing happens first.
    fn due(&self) -> Option<Instant>;

    fn start_run_if_due(&mut self) -> io::Result<()>;

    fn is_running(&self) -> bool;
}

/// What is known of an open file.
pub struct ProjectFile<'a> {
    pub canonical: &'a Path,
    pub document: Option<Arc<dyn ProjectDocument>>,
    /// With none, its document has hints but no edits.
    pub proof: Option<Proof>,
}

/// Results that still hold, since nothing has changed.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    /// Tells one set of results from another.
    pub serial: u64,
    /// When the last run that gave them began.
    pub started: Instant,
}
