//! `sysm infer`.

use sysm_base::{AnyError, Code, Severity, counted};
use sysm_workspace::journal::Journal;

use crate::batch::rewrite::Delivery;
use crate::batch::select::{SelectArgs, write_baseline};
use crate::batch::{Batch, FileResult, Tally};
use crate::error::Error;
use crate::hosts::{self, CostArgs, Goal, HOSTS, HostArgs, InferFlags, Stats};
use crate::outcome::Outcome;
use crate::output::diff::Alignment;
use crate::output::render::FormatArg;
use crate::paths::Paths;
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

    #[command(flatten)]
    flags: InferFlags,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    costs: CostArgs,

    #[command(flatten)]
    pub(crate) hosts: HostArgs,
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let Args { paths, flags, .. } = args;
    let analysers = hosts::analysers(Goal::Infer(flags), &args.hosts, settings)?;
    let alignment = if flags.formats(settings) { Alignment::Search } else { Alignment::LineForLine };
    let delivery = Delivery::chosen(args.diff.then_some(alignment), args.write, paths);
    let batch = Batch::new(paths, delivery, args.format.or(settings));
    let mut selection = args.select.open(settings, paths.first(), &HOSTS)?;
    let entries = paths.entries(settings, |path| HOSTS.is_source(path))?;
    selection.costs = args.costs.open(&entries, &flags.edits, settings)?;
    // The host whose edits depend on each other.
    let entangled = HOSTS.all.iter().find(|host| flags.edits.signatures(settings) && host.has_projects());
    if entangled.is_some() && !delivery.only_reports() && selection.filters_findings() {
        return Err(Error::PickedSignatures.into());
    }
    let is_for_people =
        delivery.only_reports() && !args.check && batch.renderer.is_for_people() && selection.recorder.is_none();
    let advises = flags.advice.or(settings.advice).unwrap_or(is_for_people);
    let (journal, stats) = (Journal::default(), Stats::default());
    let tally = batch.run(entries, &analysers, |path, file| {
        let (source, mut selected) = (file.source(), Ok(()));
        let mut report = file.infer(&mut |findings| {
            if selected.is_ok() {
                selected = selection.apply(path, source, findings);
            }
        });
        selected?;
        if flags.stats {
            stats.count(path, file);
        }
        if advises && !file.advice().is_empty() {
            let mut advice = file.advice().to_vec();
            selection.apply(path, source, &mut advice)?;
            report.findings.extend(advice);
            report.findings.sort_by_key(|finding| finding.span);
        }
        let handled = delivery.deliver_hinted(path, file.bytes(), report.findings, || {
            let edited = file.edited(&report.edits)?;
            if delivery.is_in_place() && entangled.is_some_and(|host| host.owns(path)) {
                journal.add(path, file.bytes(), edited)?;
                return Ok(file.bytes().into());
            }
            Ok(edited)
        })?;
        let ranks = selection.costs.as_ref().map(|costs| costs.ranks(path, source, &handled.findings));
        Ok(FileResult { ranks, ..handled })
    })?;
    stats.print();
    if let Some(host) = entangled {
        journal.commit(host.name(), tally.failed_files == 0)?;
    }
    if let Some(recorder) = selection.recorder {
        return write_baseline(recorder, &tally, paths, |code| match code.severity() {
            Severity::Advice => advises,
            _ => code != Code::NeedlessCopy || flags.edits.refs(settings),
        });
    }
    tally.summarise(&headline(args, settings, &tally));
    let asks_for_advice = args.check && tally.advice > 0;
    Ok(tally.outcome_under(args.check).worse(if asks_for_advice { Outcome::Finding } else { Outcome::Done }))
}

fn headline(args: &Args, settings: &Settings, tally: &Tally) -> String {
    let files = counted(tally.files, "file");
    let noun = if args.flags.edits.refs(settings) { "change" } else { "move" };
    if tally.changes == 0 {
        return format!("No {noun}s to make in {files}");
    }
    let standing = match (args.flags.no_verify, args.flags.edits.accepts_doubts(settings)) {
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
