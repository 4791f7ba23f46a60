//! Hunts for wrong C++ edits, knowing sysm only as a program.
//!
//! A *case* is two functions with the same machinery. In the *forbidden* one a pointer goes from a source, through up
//! to three carriers, to a later use, so that a move or a `const&` at the *site* would break the program. In its *twin*
//! the edit is safe, and provably so. sysm must edit no forbidden site, and nearly every twin.
//!
//! The generator is checked too. For a share of the cases each edit is made by force and run under AddressSanitizer:
//! the forbidden one must break its function, and the twin's must not.
//!
//! That is the family of *pointers*. The family of *idioms* tries the edits that need more than a last use.

mod batch;
mod chain;
mod function;
mod idioms;
mod judge;
mod options;
mod pattern;
mod project;
mod recipe;
mod report;
mod tables;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;

pub use idioms::IdiomReport;
pub use options::{Family, Hunt, Stdlib};
use rayon::prelude::*;
use recipe::Recipe;
pub use report::{Fault, LEAST_TWIN_SHARE, Report};

impl Hunt {
    /// Runs the batches of pointers in parallel, and shows each one's report to `progress` as it ends.
    ///
    /// An error means that the hunt itself went wrong: a tool is missing, say, or the cases don't compile.
    pub fn run(&self, progress: impl Fn(&Report) + Sync) -> io::Result<Report> {
        let reports = self.each_batch(|numbers, is_forced, folder| {
            let recipes: Vec<_> = numbers.iter().map(|&number| Recipe::new(self.seed, number)).collect();
            batch::run(self, &recipes, is_forced, folder).inspect(&progress)
        })?;
        Ok(reports.into_iter().fold(Report::default(), Report::merge))
    }

    /// Like [`Self::run`], for the idioms.
    pub fn run_idioms(&self, progress: impl Fn(&IdiomReport) + Sync) -> io::Result<IdiomReport> {
        let reports = self.each_batch(|numbers, is_forced, folder| {
            idioms::run(self, numbers, is_forced, folder).inspect(&progress)
        })?;
        Ok(reports.into_iter().fold(IdiomReport::default(), IdiomReport::merge))
    }

    /// `run` gets the numbers of a batch's cases, whether to force their edits, and a folder.
    fn each_batch<R: Send>(&self, run: impl Fn(&[u64], bool, &Path) -> io::Result<R> + Sync) -> io::Result<Vec<R>> {
        let numbers: Vec<u64> = (self.first..self.first.saturating_add(self.cases)).collect();
        let forced_among = |batches: usize| (batches as f64 * self.force_share).ceil();
        let reports = numbers.par_chunks(self.batch_size).with_max_len(1).enumerate().map(|(index, numbers)| {
            let temporary = tempfile::Builder::new().prefix("sysm-hunt-").tempdir()?;
            let folder = self.keep.as_deref().unwrap_or(temporary.path()).join(format!("from-{}", numbers[0]));
            run(numbers, forced_among(index + 1) > forced_among(index), &folder)
        });
        reports.collect()
    }
}
