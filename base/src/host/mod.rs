//! All that the command line and the language server know of a language.

pub mod batch;
pub mod bids;
pub mod editor;
pub mod navigation;

use std::io;
use std::path::Path;
use std::sync::Arc;

use editor::{Editor, Listener};

/// A language that sysm reads.
pub trait Host: Sync {
    /// What people call it.
    fn name(&self) -> &'static str;

    /// What editors call it, which is also the usual extension of its files.
    fn id(&self) -> &'static str;

    /// Whether `path` is named as its files are.
    fn owns(&self, path: &Path) -> bool;

    /// Whether it reads a file with such a name, if only for what that says of its own.
    fn reads(&self, path: &Path) -> bool {
        self.owns(path)
    }

    /// Whether its files are analysed together, so that a file's edits depend on the others and may change those too.
    fn has_projects(&self) -> bool {
        false
    }

    /// A line on the library that it needs, and its version.
    fn library(&self) -> Option<String>;

    /// How it serves one editor.
    fn editor(&self, listener: Arc<dyn Listener>) -> io::Result<Editor>;
}

#[derive(Clone)]
pub struct Hosts {
    pub all: Vec<&'static dyn Host>,
    /// The index of the one that gets standard input, and any file that no other owns.
    pub default: usize,
}

impl Hosts {
    /// The index of the host of the file at `path`.
    pub fn owner(&self, path: &Path) -> usize {
        self.all.iter().position(|host| host.owns(path)).unwrap_or(self.default)
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        self.all[self.owner(path)].has_projects()
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.all.iter().any(|host| host.reads(path))
    }
}
