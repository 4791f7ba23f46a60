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
mod pattern;
mod project;
mod recipe;
mod report;
mod tables;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
pub use idioms::IdiomReport;
use rayon::prelude::*;
use recipe::Recipe;
pub use report::{Fault, LEAST_TWIN_SHARE, Report};

/// A C++ standard library.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Stdlib {
    /// GCC's
    #[value(name = "libstdc++")]
    Libstdcxx,
    /// LLVM's
    #[value(name = "libc++")]
    Libcxx,
}

/// A family of cases.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Family {
    /// Pointers that outlive a move or a `const&`, against `infer --refs`
    Pointers,
    /// Elements, pops, shares, captures, getters and the like, against `infer --signatures`; every batch is run
    Idioms,
}

/// Hunts for wrong C++ edits in generated programs
#[derive(clap::Parser)]
pub struct Hunt {
    /// The path of the sysm binary
    pub sysm: PathBuf,
    /// Which cases to generate
    #[arg(long, default_value = "pointers")]
    pub family: Family,
    /// How many cases to try; each is a forbidden function and its safe twin
    #[arg(long, default_value_t = 1000, value_parser = RangedU64ValueParser::<u64>::new().range(1..))]
    pub cases: u64,
    /// Picks the cases
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// The first case's number; with `--cases 1`, repeats one case of a longer run
    #[arg(long, default_value_t = 0)]
    pub first: u64,
    /// How many cases make one project
    #[arg(long, default_value_t = 500, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub batch_size: usize,
    /// The share of the batches, from 0 to 1, to compile and run as well, with each edit forced and with sysm's edits
    #[arg(long, default_value_t = 0.02, value_parser = parse_share)]
    pub force_share: f64,
    /// The standard library for sysm and the compiler
    #[arg(long, default_value = "libstdc++")]
    pub stdlib: Stdlib,
    /// The compiler [default: c++, or clang++-19 for libc++]
    #[arg(long)]
    pub compiler: Option<String>,
    /// Keeps each batch's files in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a share is a number from 0 to 1")
}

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

    fn compiler(&self) -> &str {
        self.compiler.as_deref().unwrap_or(if self.stdlib == Stdlib::Libcxx { "clang++-19" } else { "c++" })
    }
}
