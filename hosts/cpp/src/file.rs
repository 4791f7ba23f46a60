//! A C++ file, as a command sees it.

use std::path::PathBuf;

use sysm_base::host::batch::File;
use sysm_base::{AnyError, Diagnostic, Edit, Explained, Report, Source, apply_edits};
use sysm_cpp_project::CppFile;

use crate::format;

pub(crate) struct Opened {
    pub found: CppFile,
    pub bytes: Vec<u8>,
    /// Its canonical path, if clang-format is to lay out the lines that edits change.
    pub formatted_as: Option<PathBuf>,
}

impl File for Opened {
    fn source(&self) -> &Source {
        self.found.source()
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn errors(&self) -> Vec<Diagnostic> {
        self.found.findings().into()
    }

    fn infer(&self, select: &mut dyn FnMut(&mut Vec<Diagnostic>)) -> Report {
        self.found.report_only(select)
    }

    fn advice(&self) -> &[Diagnostic] {
        self.found.advice()
    }

    fn edited(&self, edits: &[Edit]) -> Result<Vec<u8>, AnyError> {
        let edited = apply_edits(&self.bytes, edits);
        let Some(path) = &self.formatted_as else { return Ok(edited) };
        Ok(format::changed_lines(path, &self.bytes, edited)?)
    }

    fn explained(&self, with_cheap: bool) -> Vec<Explained> {
        self.found.explained(with_cheap)
    }

    fn lowered(&self) -> &str {
        self.found.lowered()
    }
}
