//! `sysm infer`.

use std::path::Path;

use sysm_base::{Code, Severity, apply_edits};
use sysm_cpp_profile::Mode;
use sysm_cpp_project::Task;
use sysm_system_m::InferOptions;

use crate::batch::rewrite::Delivery;
use crate::batch::select::{CostArgs, SelectArgs};
use crate::batch::subject::Subject;
use crate::batch::{self, FileResult, Tally};
use crate::console::{self, counted};
use crate::cpp::{CppArgs, EditArgs, Plan, Stats, format};
use crate::files::journal::Journal;
use crate::files::paths::Paths;
use crate::outcome::{Outcome, Reason};
use crate::output::diff::Alignment;
use crate::output::render::FormatArg;
use crate::settings::Settings;

#[derive(clap::Args)]
#[command(mut_args(Paths::allow_after_flags))]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) paths: Paths,

    /// Print the moves as a patch
    #[arg(long)]
    diff: bool,

    /// Make the moves in the files; for `-`, print the new text
    #[arg(long, conflicts_with_all = ["diff", "check", "write_baseline"])]
    pub(crate) write: bool,

    /// Exit with 1 if any copy can be a move
    #[arg(long)]
    check: bool,

    /// Trust the analysis, and skip the proof
    #[arg(long)]
    no_verify: bool,

    #[command(flatten)]
    edits: EditArgs,

    /// In C++, also tell of costs that have no safe edit [default: true, for people and without --check, --diff or --write]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    advice: Option<bool>,

    /// In C++, add `#include <utility>` to a file that gets a move [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    include_utility: Option<bool>,

    /// In C++, have clang-format lay out the changed lines, where there is a .clang-format
    #[arg(long = "format", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    formats: Option<bool>,

    /// Count the C++ copies that stay, by reason
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    costs: CostArgs,

    #[command(flatten)]
    pub(crate) cpp: CppArgs,
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Outcome {
    infer(args, settings).unwrap_or_else(console::fail)
}

fn infer(args: &Args, settings: &Settings) -> Result<Outcome, Reason> {
    let (mut options, mut survey) = (InferOptions::default(), args.cpp.survey(Task::Infer, settings)?);
    args.edits.apply(settings, &mut survey.options)?;
    (options.verify, options.refs, survey.options.verify) = (!args.no_verify, survey.options.refs, !args.no_verify);
    survey.options.omits_include = args.include_utility.map_or(survey.options.omits_include, |includes| !includes);
    let (formats, is_unsafe) =
        (args.formats.unwrap_or(settings.format), survey.options.unsafe_fixes || !survey.options.accepted.is_empty());
    let alignment = if formats { Alignment::Search } else { Alignment::LineForLine };
    let delivery = Delivery::chosen(args.diff.then_some(alignment), args.write, &args.paths);
    let renderer = args.format.or(settings).on(delivery.stream_for_findings(&args.paths));
    let mut selection = args.select.open(settings, args.paths.first())?;
    selection.costs =
        args.costs.open(&args.paths, settings, Mode::of(survey.options.refs, survey.options.signatures))?;
    if survey.options.signatures && !delivery.only_reports() && selection.filters_findings() {
        return Err(
            "the edits of --signatures depend on each other, so --since, a baseline or a profile can't pick among them"
                .into(),
        );
    }
    let is_for_people = delivery.only_reports() && !args.check && renderer.is_for_people() && !selection.records();
    let advises = args.advice.or(settings.advice).unwrap_or(is_for_people);
    let journal = (survey.options.signatures && delivery.is_in_place()).then(Journal::default);
    let (stats, plan) = (Stats::default(), Plan { args: &args.cpp, settings, survey });
    let handle = |path: &Path, subject: &Subject| {
        let mut report = subject.infer(path, &options, &selection)?;
        let edited = |edits| {
            let edited = apply_edits(subject.bytes(), edits);
            match subject {
                Subject::Cpp(old, _) if formats => format::changed_lines(path, old, edited),
                _ => Ok(edited),
            }
        };
        let Subject::Cpp(old, file) = subject else {
            return delivery.deliver_hinted(path, subject.bytes(), report.findings, || edited(&report.edits));
        };
        if args.stats {
            stats.count(file);
        }
        let mut advice = if advises { file.advice().to_vec() } else { Vec::new() };
        selection.apply(path, subject.source(), &mut advice)?;
        report.findings.extend(advice);
        report.findings.sort_by_key(|finding| finding.span);
        delivery.deliver_hinted(path, old, report.findings, || match &journal {
            Some(journal) => journal.add(path, old, edited(&report.edits)?).map(|()| old.clone()),
            None => edited(&report.edits),
        })
    };
    let tally = batch::run(&args.paths, settings, Some(plan), delivery, renderer, |path, subject| {
        let handled = handle(path, subject)?;
        let ranks = selection.costs.as_ref().map(|costs| costs.ranks(path, subject.source(), &handled.findings));
        Ok(FileResult { ranks, ..handled })
    })?;
    stats.print();
    journal.map_or(Ok(()), |journal| journal.commit(!tally.has_failed_file()))?;
    let is_sought = |code: Code| match code.severity() {
        Severity::Advice => advises,
        _ => code != Code::NeedlessCopy || options.refs,
    };
    Ok(selection.finish(&tally, &args.paths, is_sought).unwrap_or_else(|| {
        tally.summarise(&headline(args, options.refs, is_unsafe, &tally));
        let asks_for_advice = args.check && tally.advice > 0;
        tally.outcome_under(args.check).worse(if asks_for_advice { Outcome::Finding } else { Outcome::Done })
    }))
}

fn headline(args: &Args, refs: bool, is_unsafe: bool, tally: &Tally) -> String {
    let files = counted(tally.files, "file");
    let noun = if refs { "change" } else { "move" };
    if tally.changes == 0 {
        return format!("No {noun}s to make in {files}");
    }
    let standing = match (args.no_verify, is_unsafe) {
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
