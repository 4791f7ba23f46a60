//! One job over many files: done in parallel, printed in order.

pub(crate) mod rewrite;
pub(crate) mod select;
pub(crate) mod subject;
mod tally;

use std::collections::VecDeque;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

pub(crate) use tally::{FileResult, Tally};

use crate::batch::rewrite::Delivery;
use crate::batch::subject::Subject;
use crate::console;
use crate::cpp::{Analysed, Plan};
use crate::files::paths::{Entry, Languages, Paths};
use crate::files::{filter, input, interrupt, journal};
use crate::outcome::{Reason, catch_panic};
use crate::output::render::{FINDINGS_PER_WRITE, Printer, Renderer};
use crate::settings::Settings;

/// How far the work may run ahead of the printing. It bounds memory, however many files there are.
const FILES_AHEAD_PER_THREAD: usize = 4;

/// A file's findings, on their way to the printer.
enum Findings {
    Rendered(String),
    /// Each by itself, with its rank.
    Ranked(Vec<(u64, String)>),
    /// There are too many to hold as text, so the file is kept until its turn.
    Unrendered(Box<Subject>),
}

type Finished = (PathBuf, Result<(FileResult, Findings), Reason>);

/// Runs `job` on every file of `paths`, C++ too if there is a plan for it.
pub(crate) fn run(
    paths: &Paths,
    settings: &Settings,
    cpp: Option<Plan<'_>>,
    delivery: Delivery<'_>,
    renderer: Renderer,
    job: impl Fn(&Path, &Subject) -> Result<FileResult, Reason> + Sync,
) -> Result<Tally, Reason> {
    let languages = if cpp.is_some() { Languages::All } else { Languages::SystemM };
    let mut entries: Vec<Entry> = paths.entries(languages, settings)?.collect();
    if entries.is_empty() && paths.has_folder() && cpp.as_ref().is_some_and(|plan| plan.expects_cpp(paths.first())) {
        return Err("no C++ was checked: the given folders have none that isn't excluded or ignored".into());
    }
    let files = || entries.iter().map(|entry| &*entry.path);
    if delivery.is_in_place() {
        journal::refuse_if_interrupted(files())?;
    } else {
        journal::report(files());
    }
    let analysed = cpp.map(|plan| plan.analyse(&mut entries)).transpose()?;
    // A commit hook may name only files that are excluded, but a folder is given for what it has.
    if entries.is_empty() && paths.has_folder() && analysed.as_ref().is_none_or(|it| it.failures.is_empty()) {
        return Err("nothing was checked: the given folders have no source that isn't excluded or ignored".into());
    }
    let cpp = analysed.as_ref();
    let mut entries = entries.into_iter().peekable();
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
                // Exiting frees the last result faster than dropping it.
                mem::forget(finished);
            }
        }
    });
    interrupt::keep_edits();
    printer.finish();
    if let Delivery::Patch(..) = delivery
        && tally.changes > 0
        && Path::new(".").canonicalize().is_ok_and(|here| here != paths.patch_root())
    {
        console::note(&format!("Apply the patch in {}.", paths.patch_root().display()));
    }
    Ok(tally)
}

fn handle(
    Entry { path, problem, .. }: Entry,
    cpp: Option<&Analysed>,
    is_last: bool,
    renderer: Renderer,
    job: impl Fn(&Path, &Subject) -> Result<FileResult, Reason>,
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
    let result = match problem {
        Some(reason) => Err(reason),
        None => catch_panic(work),
    };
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
            console::print_source(&handled.stdout);
            if input::is_stdin(path) {
                filter::note_printed();
            }
            if let Some(note) = &handled.note {
                console::note(note);
            }
            tally.add(handled);
        }
        Err(reason) => {
            console::fail(format!("{}: {reason}", input::name(path)));
            tally.add_failed_file();
            printer.record_failure(path.clone(), reason.clone());
        }
    }
}
