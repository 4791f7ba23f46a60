//! The options of `sysm profile`.

use std::path::{Path, PathBuf};

use sysm_base::host::Host;
use sysm_base::{AnyError, FileError, Metric};
use sysm_k3::K3;
use sysm_workspace::read::is_stdin;
use sysm_workspace::replace::Output;

use super::error::ProfileError;
use crate::hosts::cpp::args::CppArgs;
use crate::hosts::system_m::run_args::RunArgs;
use crate::hosts::table::HOSTS;
use crate::paths::Paths;

const PAGE: Output = Output {
    name: "a web page",
    recognises: |path, text| {
        path.extension().is_some_and(|it| it == "html" || it == "htm") || text.starts_with("<!DOCTYPE html>")
    },
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) paths: Paths,

    /// For C++: the shell command to measure, which begins with a program built with -g
    #[arg(long, value_name = "COMMAND", conflicts_with = "RunArgs")]
    pub(super) run: Option<String>,

    /// For C++: a recording that heaptrack or callgrind made, instead of a command
    #[arg(long, value_name = "FILE", conflicts_with_all = ["run", "RunArgs"])]
    pub(super) recording: Option<PathBuf>,

    /// For C++: what to rank the copies by [default: allocations and bytes together]
    #[arg(long, value_name = "COST", conflicts_with = "RunArgs")]
    cost: Option<CostArg>,

    /// Also write the profile to this file, as one self-contained page
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,

    /// How to print the profile
    #[arg(long, value_name = "FORMAT", default_value = "full")]
    pub(super) output_format: ProfileFormat,

    #[command(flatten, next_help_heading = "System M and K3")]
    pub(super) machine: RunArgs,

    #[command(flatten)]
    pub(super) cpp: CppArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ProfileFormat {
    /// The totals and the dearest sites
    Full,
    /// One object, with every site
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CostArg {
    /// The instructions that they run, counted by valgrind's callgrind
    Instructions,
    /// How often they allocate, counted by heaptrack
    Allocations,
    /// How much they allocate, counted by heaptrack
    Bytes,
}

impl Args {
    pub(super) fn metric(&self) -> Option<Metric> {
        self.cost.map(|cost| match cost {
            CostArg::Instructions => Metric::Instructions,
            CostArg::Allocations => Metric::Allocations,
            CostArg::Bytes => Metric::Bytes,
        })
    }

    pub(super) fn is_for_cpp(&self) -> bool {
        self.run.is_some() || self.recording.is_some()
    }

    /// The path from which to look for sysm.toml. System M has no use for one.
    pub(crate) fn anchor(&self) -> Option<&Path> {
        Some(self.paths.first()).filter(|path| self.is_for_cpp() || K3.owns(path))
    }

    /// Fails if `--html` names standard output, or would overwrite anything but a page.
    pub(super) fn check_page(&self, program: Option<&PathBuf>) -> Result<(), AnyError> {
        let Some(out) = &self.html else { return Ok(()) };
        if is_stdin(out) {
            return Err(ProfileError::PageOnStdout.into());
        }
        let is_out =
            |path: &PathBuf| path.canonicalize().is_ok_and(|path| out.canonicalize().is_ok_and(|out| out == path));
        if self.paths.all().iter().chain(&self.recording).chain(program).any(is_out) {
            return Err(FileError::new(out, ProfileError::PageOverProgram).into());
        }
        Ok(PAGE.replaceable(out, &HOSTS).map(drop)?)
    }

    pub(super) fn write_page(&self, page: impl FnOnce() -> Result<String, AnyError>) -> Result<(), AnyError> {
        let Some(out) = &self.html else { return Ok(()) };
        Ok(PAGE.write(out, page()?.as_bytes(), &HOSTS)?)
    }
}
