//! K3 behind the interfaces that every host has.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sysm_base::host::Host;
use sysm_base::host::batch::{self, Analyser, Analysis, Entry, Opener};
use sysm_base::host::editor::{Editor, Listener};
use sysm_base::progress::Progress;
use sysm_base::{AnyError, Diagnostic, Explained, Report, Source};

use crate::files::is_k3;
use crate::lower::Options;
use crate::program::{Program, Translated};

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

    fn editor(&self, listener: Arc<dyn Listener>) -> io::Result<Editor> {
        sysm_system_m::SystemM.editor(listener)
    }
}

/// The folders in which includes are looked for.
pub struct K3Analyser(pub Vec<PathBuf>);

impl Analyser for K3Analyser {
    /// Each file stands by itself, so all the work is left until it is opened.
    fn analyse(&self, _: &mut Vec<Entry>, _: &dyn Progress) -> Result<Analysis, AnyError> {
        let folders = self.0.clone();
        let open: Opener = Box::new(move |entry, bytes| {
            let program = Program::read(&entry.path, sysm_base::decode(bytes)?, &folders);
            let translated = program.translate(Options::default());
            Ok(Box::new(K3File { program, translated }))
        });
        Ok(Analysis { open, failures: Vec::new(), notes: Vec::new() })
    }
}

struct K3File {
    program: Program,
    translated: Result<Translated, Vec<Diagnostic>>,
}

impl batch::File for K3File {
    fn source(&self) -> &Source {
        &self.program.files().main().source
    }

    fn errors(&self) -> Vec<Diagnostic> {
        let errors = self.translated.as_ref().err().into_iter().flatten();
        let mut errors = Vec::from_iter(errors.map(|error| self.program.files().for_main(error.clone())));
        errors.sort_by_key(|error| error.span);
        errors
    }

    /// K3 has no way to write a move, so there is nothing to edit.
    fn infer(&self, select: &mut dyn FnMut(&mut Vec<Diagnostic>)) -> Report {
        let mut findings = self.errors();
        select(&mut findings);
        Report { findings, edits: Vec::new() }
    }

    fn explained(&self, _: bool) -> Vec<Explained> {
        Vec::new()
    }
}
