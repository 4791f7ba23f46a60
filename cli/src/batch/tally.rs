//! The result for one file, and the totals over all of them.

use sysm_base::{Diagnostic, Severity, counted};

use crate::console;
use crate::outcome::Outcome;

/// The result of a job on one file.
#[derive(Default)]
pub(crate) struct FileResult {
    pub(crate) findings: Vec<Diagnostic>,
    /// A patch or the new text.
    pub(crate) stdout: Vec<u8>,
    /// A line for standard error.
    pub(crate) note: Option<String>,
    /// How many changes were made or are due.
    pub(crate) changes: usize,
    /// A sort key for each finding. With these, the findings of all files are printed together, highest first.
    pub(crate) ranks: Option<Vec<u64>>,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// The outcome that findings and failures call for.
    pub(crate) outcome: Outcome,
    /// The files that were handled, which leaves out the failed ones.
    pub(crate) files: usize,
    pub(crate) changed_files: usize,
    pub(crate) changes: usize,
    pub(crate) advice: usize,
    errors: usize,
    warnings: usize,
    pub(crate) failed_files: usize,
}

impl Tally {
    /// Ends standard error with `headline`, and whatever went wrong.
    pub(crate) fn summarise(&self, headline: &str) {
        match (self.files, self.failed_files) {
            (0, 0) => return console::note("No source files found."),
            (0, _) => return,
            _ => {}
        }
        let problems =
            [(self.errors, "error", ""), (self.warnings, "warning", ""), (self.failed_files, "file", " failed")];
        let mut line = headline.to_owned();
        for (count, noun, verb) in problems.into_iter().filter(|&(count, ..)| count > 0) {
            line += &format!("; {}{verb}", counted(count, noun));
        }
        console::note(&format!("{line}."));
    }

    /// The outcome. With `--check`, any change that is due counts as a finding.
    pub(crate) fn outcome_under(&self, check: bool) -> Outcome {
        if check && self.changes > 0 { self.outcome.worse(Outcome::Finding) } else { self.outcome }
    }

    pub(super) fn add_failed_file(&mut self) {
        self.outcome = Outcome::Failed;
        self.failed_files += 1;
    }

    pub(super) fn add(&mut self, handled: &FileResult) {
        self.outcome = self.outcome.worse(Outcome::of(&handled.findings));
        self.files += 1;
        self.changed_files += usize::from(handled.changes > 0);
        self.changes += handled.changes;
        for finding in &handled.findings {
            match finding.code.severity() {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
                Severity::Advice => self.advice += 1,
                _ => {}
            }
        }
    }
}
