//! Whether a file's new text is written, printed as a patch, or only reported.

use std::path::Path;

use sysm_base::{AnyError, Diagnostic, Severity};
use sysm_workspace::interrupt::Uninterrupted;
use sysm_workspace::read::is_stdin;
use sysm_workspace::replace;

use crate::batch::tally::FileResult;
use crate::console::Stream;
use crate::output::diff::{self, Alignment};
use crate::paths::Paths;

#[derive(Clone, Copy)]
pub(crate) enum Delivery<'p> {
    ReportOnly,
    /// It is printed as part of one patch for all these paths.
    Patch(Alignment, &'p Paths),
    /// It replaces the file, or is printed where the file is standard input.
    InPlace,
}

impl<'p> Delivery<'p> {
    /// What `--diff` and `--write` ask for.
    pub(crate) fn chosen(diff: Option<Alignment>, write: bool, paths: &'p Paths) -> Self {
        match diff {
            Some(alignment) => Delivery::Patch(alignment, paths),
            None if write => Delivery::InPlace,
            None => Delivery::ReportOnly,
        }
    }

    pub(crate) fn only_reports(self) -> bool {
        matches!(self, Delivery::ReportOnly)
    }

    pub(crate) fn is_in_place(self) -> bool {
        matches!(self, Delivery::InPlace)
    }

    /// Findings go to standard error if standard output carries a patch or a program.
    pub(crate) fn stream_for_findings(self, paths: &Paths) -> Stream {
        match self {
            Delivery::Patch(..) => Stream::Stderr,
            Delivery::InPlace if paths.include_stdin() => Stream::Stderr,
            _ => Stream::Stdout,
        }
    }

    /// Counts each hint as a change, and delivers the text that has them all.
    pub(crate) fn deliver_hinted(
        self,
        path: &Path,
        old: &[u8],
        mut findings: Vec<Diagnostic>,
        new: impl FnOnce() -> Result<Vec<u8>, AnyError>,
    ) -> Result<FileResult, AnyError> {
        let is_hint = |finding: &Diagnostic| finding.code.severity() == Severity::Hint;
        let changes = findings.iter().filter(|finding| is_hint(finding)).count();
        if self.only_reports() {
            return Ok(FileResult { findings, changes, ..FileResult::default() });
        }
        // A change that is made, or shown in a patch, needs no hint.
        findings.retain(|finding| !is_hint(finding));
        Ok(FileResult { findings, stdout: self.deliver(path, old, new()?)?, changes, ..FileResult::default() })
    }

    /// Delivers `new`, and returns what belongs on standard output.
    pub(crate) fn deliver(self, path: &Path, old: &[u8], new: Vec<u8>) -> Result<Vec<u8>, AnyError> {
        match self {
            // Even when unchanged: an editor replaces its buffer with this.
            Delivery::InPlace if is_stdin(path) => Ok(new),
            _ if old == new => Ok(Vec::new()),
            Delivery::ReportOnly => Ok(Vec::new()),
            Delivery::Patch(alignment, paths) => Ok(diff::unified(path, paths.patch_root(), old, &new, alignment)),
            Delivery::InPlace => {
                let whole = Uninterrupted::begin();
                replace::atomically(path, old, &new, &whole)?;
                let (path, old) = (path.to_owned(), old.to_owned());
                // If that fails, the file keeps an edit that stands by itself.
                whole.undo_on_signal(move |whole| drop(replace::atomically(&path, &new, &old, whole)));
                Ok(Vec::new())
            }
        }
    }
}
