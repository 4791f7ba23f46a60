//! `sysm infer`.

use std::path::Path;

use sysm_calculus::apply_edits;
use sysm_driver::InferOptions;
use sysm_driver::cpp::Task;

use crate::Outcome;
use crate::batch::{self, Handled, Tally};
use crate::console::counted;
use crate::cpp::{Analysed, CppArgs, Plan};
use crate::diff::Alignment;
use crate::outcome::Reason;
use crate::paths::Paths;
use crate::render::FormatArg;
use crate::rewrite::Delivery;
use crate::subject::Subject;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// Print the moves as a patch
    #[arg(long)]
    diff: bool,

    /// Make the moves in the files; for `-`, print the new text
    #[arg(long, conflicts_with_all = ["diff", "check"])]
    write: bool,

    /// Exit with 1 if any copy can be a move
    #[arg(long)]
    check: bool,

    /// Trust the analysis, and skip the proof
    #[arg(long)]
    no_verify: bool,

    /// Also turn copies that are only read into aliases: `ref` and `fwd`, or `const&` in C++
    #[arg(long)]
    refs: bool,

    /// In C++, also offer the moves that are likely to be right but need more than the documented assumptions
    #[arg(long)]
    unsafe_fixes: bool,

    /// Count the C++ copies that stay, by reason
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    cpp: CppArgs,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let mut options = InferOptions::default();
    (options.verify, options.refs) = (!args.no_verify, args.refs);
    let delivery = Delivery::chosen(args.diff.then_some(Alignment::LineForLine), args.write);
    let renderer = args.format.on(delivery.stream_for_findings(&args.paths));
    let plan = Plan {
        args: &args.cpp,
        task: Task::Infer,
        verify: options.verify,
        unsafe_fixes: args.unsafe_fixes,
        refs: args.refs,
    };
    match batch::run(&args.paths, Some(plan), renderer, |path, subject| infer(path, subject, &options, delivery)) {
        Ok(tally) => {
            tally.cpp.iter().filter(|_| args.stats).for_each(Analysed::print_stats);
            tally.summarise(&headline(args, &tally));
            tally.outcome_under(args.check)
        }
        Err(failed) => failed,
    }
}

fn infer(path: &Path, subject: &Subject, options: &InferOptions, delivery: Delivery) -> Result<Handled, Reason> {
    let report = subject.infer(options);
    delivery.deliver_hinted(path, subject.bytes(), report.findings, || apply_edits(subject.bytes(), &report.edits))
}

fn headline(args: &Args, tally: &Tally) -> String {
    let files = counted(tally.files, "file");
    let noun = if args.refs { "change" } else { "move" };
    if tally.changes == 0 {
        return format!("No {noun}s to make in {files}");
    }
    let standing = match (args.no_verify, args.unsafe_fixes) {
        (true, _) => "unproved ",
        (_, true) => "",
        _ => "proved ",
    };
    let moves = counted(tally.changes, &format!("{standing}{noun}"));
    let files = if tally.changed_files < tally.files { format!("{} of {files}", tally.changed_files) } else { files };
    if args.write {
        format!("Made {moves} in {files}")
    } else {
        format!("Found {moves} in {files} (apply with --write)")
    }
}
