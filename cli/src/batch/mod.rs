//! One job over many files: done in parallel, printed in order.

pub(crate) mod analysers;
pub(crate) mod rewrite;
pub(crate) mod select;
mod tally;

use std::collections::VecDeque;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use sysm_base::host::batch::{Entry, File};
use sysm_base::{AnyError, FileError};
use sysm_workspace::{interrupt, journal, read};
pub(crate) use tally::{FileResult, Tally};

use crate::batch::analysers::Analysers;
use crate::batch::rewrite::Delivery;
use crate::error::{Error, catch_panic};
use crate::output::render::{FINDINGS_PER_WRITE, Format, Printer, Ranked, Renderer};
use crate::paths::{Paths, report_interrupted};
use crate::{console, filter};

/// How far the work may run ahead of the printing. It bounds memory, however many files there are.
const FILES_AHEAD_PER_THREAD: usize = 4;

/// A file's findings, on their way to the printer.
enum Findings {
    Rendered(String),
    Ranked(Vec<Ranked>),
    /// There are too many to hold as text, so the file is kept until its turn.
    Unrendered(Box<dyn File>),
}

struct Finished {
    path: PathBuf,
    result: Result<(FileResult, Findings), AnyError>,
}

#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub paths: &'a Paths,
    delivery: Delivery<'a>,
    pub renderer: Renderer,
}

impl<'a> Batch<'a> {
    pub fn new(paths: &'a Paths, delivery: Delivery<'a>, format: Format) -> Self {
        Batch { paths, delivery, renderer: format.on(delivery.stream_for_findings(paths)) }
    }

    /// Runs `job` on the `entries` of every host.
    pub fn run(
        self,
        mut entries: Vec<Entry>,
        analysers: &Analysers,
        job: impl Fn(&Path, &dyn File) -> Result<FileResult, AnyError> + Sync,
    ) -> Result<Tally, AnyError> {
        if entries.is_empty() && self.paths.has_folder() {
            analysers.all.iter().try_for_each(|analyser| analyser.accept_empty(self.paths.first()))?;
        }
        self.heed_journals(&entries)?;
        let (open, failures) = analysers.analyse(&mut entries)?;
        self.handle_all(entries, failures, |entry| {
            let file = open(entry)?;
            Ok((job(&entry.path, &*file)?, file))
        })
    }

    pub fn heed_journals(self, entries: &[Entry]) -> Result<(), AnyError> {
        let files = entries.iter().map(|entry| &*entry.path);
        if self.delivery.is_in_place() {
            journal::refuse_if_interrupted(files)?;
        } else {
            report_interrupted(files);
        }
        Ok(())
    }

    /// `work` gives back each file that it opens. The `failures` are printed first.
    pub fn handle_all(
        self,
        entries: Vec<Entry>,
        failures: Vec<FileError>,
        work: impl Fn(&Entry) -> Result<(FileResult, Box<dyn File>), AnyError> + Sync,
    ) -> Result<Tally, AnyError> {
        // A commit hook may name only files that are excluded, but a folder is given for what it has.
        if entries.is_empty() && failures.is_empty() && self.paths.has_folder() {
            return Err(Error::NoSource.into());
        }
        let (mut printer, mut tally) = (Printer::start(self.renderer), Tally::default());
        for FileError { path, error } in failures {
            print(&Finished { path, result: Err(error) }, &mut printer, &mut tally);
        }
        let (mut entries, work) = (entries.into_iter().peekable(), &work);
        let window = rayon::current_num_threads() * FILES_AHEAD_PER_THREAD;
        rayon::in_place_scope(|scope| {
            let mut pending = VecDeque::<Receiver<Finished>>::new();
            loop {
                while pending.len() < window
                    && let Some(entry) = entries.next()
                {
                    let is_last = entries.peek().is_none();
                    let (sender, receiver) = mpsc::sync_channel(1);
                    scope.spawn(move |_| drop(sender.send(handle(entry, is_last, self.renderer, work))));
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
        if let Delivery::Patch(..) = self.delivery
            && tally.changes > 0
            && Path::new(".").canonicalize().is_ok_and(|here| here != self.paths.patch_root())
        {
            console::note(&format!("Apply the patch in {}.", self.paths.patch_root().display()));
        }
        Ok(tally)
    }
}

fn handle(
    mut entry: Entry,
    is_last: bool,
    renderer: Renderer,
    work: impl Fn(&Entry) -> Result<(FileResult, Box<dyn File>), AnyError>,
) -> Finished {
    let (problem, path) = (entry.problem.take(), &entry.path);
    let work_and_render = || {
        let (handled, file) = work(&entry)?;
        let findings = match &handled.ranks {
            Some(ranks) => Findings::Ranked(renderer.render_ranked(path, file.source(), &handled.findings, ranks)),
            None if handled.findings.len() > FINDINGS_PER_WRITE => return Ok((handled, Findings::Unrendered(file))),
            None => Findings::Rendered(renderer.render(path, file.source(), &handled.findings)),
        };
        if is_last {
            // Exiting frees a big tree much faster than dropping it.
            mem::forget(file);
        }
        Ok((handled, findings))
    };
    Finished { result: problem.map_or_else(|| catch_panic(work_and_render), Err), path: entry.path }
}

fn print(Finished { path, result }: &Finished, printer: &mut Printer, tally: &mut Tally) {
    match result {
        Ok((handled, findings)) => {
            match findings {
                Findings::Rendered(text) => printer.print(text),
                Findings::Ranked(ranked) => printer.hold(ranked),
                Findings::Unrendered(file) => printer.print_many(path, file.source(), &handled.findings),
            }
            console::print_source(&handled.stdout);
            if read::is_stdin(path) {
                filter::note_printed();
            }
            if let Some(note) = &handled.note {
                console::note(note);
            }
            tally.add(handled);
        }
        Err(error) => {
            console::fail(format_args!("{}: {error}", read::name(path)));
            tally.add_failed_file();
            printer.record_failure(path, error);
        }
    }
}
