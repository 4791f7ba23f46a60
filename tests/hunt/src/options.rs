//! The command line.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;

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
    pub(crate) fn compiler(&self) -> &str {
        self.compiler.as_deref().unwrap_or(if self.stdlib == Stdlib::Libcxx { "clang++-19" } else { "c++" })
    }
}
