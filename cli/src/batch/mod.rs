//! One job over many files: done in parallel, printed in order.

pub(crate) mod rewrite;
pub(crate) mod select;
pub(crate) mod subject;

use std::collections::VecDeque;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use sysm_calculus::{Diagnostic, Severity};

use crate::batch::subject::Subject;
use crate::console::{self, counted};
use crate::cpp::{Analysed, Plan};
use crate::files::input;
use crate::files::paths::{Entry, Paths};
use crate::outcome::{Outcome, Reason, contain_panic};
use crate::output::render::{FINDINGS_PER_WRITE, Printer, Renderer};
use crate::settings::Settings;

/// How far the work may run ahead of the printing. It bounds memory, however many files there are.
const FILES_AHEAD_PER_THREAD: usize = 4;

/// What a job made of one file.
#[derive(Default)]
pub(crate) struct Handled {
    pub(crate) findings: Vec<Diagnostic>,
    /// A patch or the new text, for standard output.
    pub(crate) product: Vec<u8>,
    /// A line for standard error.
    pub(crate) note: Option<String>,
    /// How many changes were made or are due.
    pub(crate) changes: usize,
    /// One for each finding, if those of all files are to be printed together, highest first.
    pub(crate) ranks: Option<Vec<u64>>,
}

/// The totals of a run.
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
    failed_files: usize,
}

impl Tally {
    /// Ends standard error with `headline`, and whatever went wrong.
    pub(crate) fn summarise(&self, headline: &str) {
        match (self.files, self.failed_files) {
            (0, 0) => return console::note("No source files found."),
            (0, _) => return,
            _ => {}
        }
        let troubles =
            [(self.errors, "error", ""), (self.warnings, "warning", ""), (self.failed_files, "file", " failed")];
        let troubles = troubles.iter().filter(|(count, ..)| *count > 0);
        let troubles: String =
            troubles.map(|(count, noun, rest)| format!("; {}{rest}", counted(*count, noun))).collect();
        console::note(&format!("{headline}{troubles}."));
    }

    /// The outcome, where `--check` makes a finding of any change that is due.
    pub(crate) fn outcome_under(&self, check: bool) -> Outcome {
        if check && self.changes > 0 { self.outcome.graver(Outcome::Finding) } else { self.outcome }
    }

    pub(crate) fn has_failed_file(&self) -> bool {
        self.failed_files > 0
    }

    fn add(&mut self, handled: &Handled) {
        let count = |severity| handled.findings.iter().filter(|finding| finding.code.severity() == severity).count();
        self.outcome = self.outcome.graver(Outcome::of(&handled.findings));
        self.files += 1;
        self.changed_files += usize::from(handled.changes > 0);
        self.changes += handled.changes;
        self.advice += count(Severity::Advice);
        self.errors += count(Severity::Error);
        self.warnings += count(Severity::Warning);
    }
}

/// A file's findings, on their way to the printer.
enum Findings {
    Rendered(String),
    /// Each by itself, with its rank.
    Ranked(Vec<(u64, String)>),
    /// There are too many to hold as text, so the file is kept until its turn.
    Unrendered(Box<Subject>),
}

type Finished = (PathBuf, Result<(Handled, Findings), Reason>);

/// Runs `job` on every file of `paths`, C++ too if there is a plan for it.
pub(crate) fn run(
    paths: &Paths,
    settings: &Settings,
    cpp: Option<Plan<'_>>,
    renderer: Renderer,
    job: impl Fn(&Path, &Subject) -> Result<Handled, Reason> + Sync,
) -> Result<Tally, Reason> {
    let mut entries: Vec<Entry> = paths.entries(cpp.is_some(), settings)?.collect();
    if entries.is_empty() && paths.has_folder() && cpp.as_ref().is_some_and(|plan| plan.expects_cpp(paths.first())) {
        return Err("no C++ was checked: the given folders have none that isn't excluded or ignored".into());
    }
    let analysed = cpp.map(|plan| plan.analyse(&mut entries)).transpose()?;
    let (mut entries, cpp) = (entries.into_iter().peekable(), analysed.as_ref());
    let mut printer = Printer::start(renderer);
    let mut tally = Tally::default();
    for (path, reason) in analysed.iter().flat_map(|analysed| &analysed.failures) {
        print(&(path.clone(), Err(reason.clone())), &mut printer, &mut tally);
    }
    let window = rayon::current_num_threads() * FILES_AHEAD_PER_THREAD;
    let job = &job;
    rayon::in_place_scope(|scope| {
        let mut pending = VecDeque::<Receiver<Finished>>::new();
        loop {
            while pending.len() < window
                && let Some(entry) = entries.next()
            {
                let is_last = entries.peek().is_none();
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn(move |_| drop(sender.send(handle(entry, cpp, is_last, renderer, job))));
                pending.push_back(receiver);
            }
            let Some(next) = pending.pop_front() else { break };
            let finished = next.recv().expect("every job sends its result");
            print(&finished, &mut printer, &mut tally);
            if pending.is_empty() && entries.peek().is_none() {
                mem::forget(finished);
            }
        }
    });
    printer.finish();
    Ok(tally)
}

fn handle(
    Entry { path, problem, .. }: Entry,
    cpp: Option<&Analysed>,
    is_last: bool,
    renderer: Renderer,
    job: impl Fn(&Path, &Subject) -> Result<Handled, Reason>,
) -> Finished {
    let work = || {
        let subject = Subject::open(&path, cpp)?;
        let handled = job(&path, &subject)?;
        if let Some(ranks) = &handled.ranks {
            let ranked =
                ranks.iter().copied().zip(renderer.render_each(&path, subject.source(), &handled.findings)).collect();
            return Ok((handled, Findings::Ranked(ranked)));
        }
        if handled.findings.len() > FINDINGS_PER_WRITE {
            return Ok((handled, Findings::Unrendered(Box::new(subject))));
        }
        let rendered = renderer.render(&path, subject.source(), &handled.findings);
        if is_last {
            // Exiting frees a big tree much faster than dropping it.
            mem::forget(subject);
        }
        Ok((handled, Findings::Rendered(rendered)))
    };
    let result = problem.map_or_else(|| contain_panic(work), Err);
    (path, result)
}

fn print((path, result): &Finished, printer: &mut Printer, tally: &mut Tally) {
    match result {
        Ok((handled, findings)) => {
            match findings {
                Findings::Rendered(text) => printer.print(text),
                Findings::Ranked(ranked) => printer.hold(ranked),
                Findings::Unrendered(subject) => printer.print_many(path, subject.source(), &handled.findings),
            }
            console::print_source(&handled.product);
            if let Some(note) = &handled.note {
                console::note(note);
            }
            tally.add(handled);
        }
        Err(reason) => {
            tally.outcome = console::fail(format!("{}: {reason}", input::name(path)));
            tally.failed_files += 1;
            printer.record_failure(path.clone(), reason.clone());
        }
    }
}
