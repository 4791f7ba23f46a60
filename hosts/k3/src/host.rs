//! K3 behind the interfaces that every host has.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sysm_base::AnyError;
use sysm_base::host::Host;
use sysm_base::host::batch::{Analyser, Analysis, Entry, Opener};
use sysm_base::host::editor::{Editor, Listener};
use sysm_base::progress::Progress;

use crate::editor::Document;
use crate::explain::K3File;
use crate::files::is_k3;

const NO_EDITS: &str = "K3 has no way to write a move, so its files need no edits. `run` and `build` infer the moves, and `explain` shows them.";

pub struct K3;

impl Host for K3 {
    fn name(&self) -> &'static str {
        "K3"
    }

    fn id(&self) -> &'static str {
        "k3"
    }

    fn owns(&self, path: &Path) -> bool {
        is_k3(path)
    }

    fn library(&self) -> Option<String> {
        None
    }

    fn editor(&self, _: Arc<dyn Listener>) -> io::Result<Editor> {
        Ok(Editor::Alone(|path, text| Box::new(Document::new(path, text))))
    }
}

pub struct K3Analyser {
    /// Where includes are looked for.
    pub folders: Vec<PathBuf>,
    /// Whether the command is one that edits files.
    pub is_for_edits: bool,
}

impl Analyser for K3Analyser {
    /// Each file stands by itself, so all the work is left until it is opened.
    fn analyse(&self, entries: &mut Vec<Entry>, _: &dyn Progress) -> Result<Analysis, AnyError> {
        let folders = self.folders.clone();
        let open: Opener =
            Box::new(move |entry, bytes| Ok(Box::new(K3File::read(&entry.path, sysm_base::decode(bytes)?, &folders))));
        let is_futile = self.is_for_edits && entries.iter().any(|entry| is_k3(&entry.path));
        let notes = Vec::from_iter(is_futile.then(|| NO_EDITS.into()));
        Ok(Analysis { open, failures: Vec::new(), notes })
    }
}
