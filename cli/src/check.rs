//! `sysm check`.

use sysm_driver::cpp::Task;

use crate::Outcome;
use crate::batch::{self, Handled};
use crate::console::{Stream, counted};
use crate::cpp::{CppArgs, Plan};
use crate::paths::Paths;
use crate::render::FormatArg;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    cpp: CppArgs,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let plan = Plan { args: &args.cpp, task: Task::Check, verify: true, unsafe_fixes: false, refs: false };
    let tally = batch::run(&args.paths, Some(plan), args.format.on(Stream::Stdout), |_, subject| {
        Ok(Handled { findings: subject.check().findings, ..Handled::default() })
    });
    match tally {
        Ok(tally) => {
            let verdict = if tally.outcome == Outcome::Done { "; no errors" } else { "" };
            tally.summarise(&format!("Checked {}{verdict}", counted(tally.files, "file")));
            tally.outcome
        }
        Err(failed) => failed,
    }
}
