//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sysm_base::host::Host;
use sysm_base::progress::{Progress, Stage};

use crate::console;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// With this many units to read, a log says so at once.
const MANY_UNITS: usize = 20;

struct Reporter {
    language: &'static str,
    /// A run that reports no progress draws nothing.
    bar: OnceLock<ProgressBar>,
}

impl Reporter {
    fn log(&self) {
        if !io::stderr().is_terminal()
            && let Some(bar) = self.bar.get()
            && let Some(steps) = bar.length()
        {
            console::note(&format!("{}: {}/{steps}", bar.message(), bar.position()));
        }
    }
}

impl Progress for Reporter {
    fn begin(&self, stage: Stage, steps: usize) {
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
            ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.reset();
        bar.set_length(steps as u64);
        bar.set_message(match stage {
            Stage::Reading => format!("Reading {}", self.language),
            Stage::Confirming => "Compiling the edits".into(),
            Stage::Proving => "Linking and proving".into(),
        });
        if stage == Stage::Reading && steps >= MANY_UNITS {
            self.log();
        }
    }

    fn advance(&self) {
        self.bar.get().inspect(|bar| bar.inc(1));
    }
}

/// Shows the progress of `work` on the files of `host` while it runs.
pub(crate) fn show_during<T>(host: &dyn Host, work: impl FnOnce(&dyn Progress) -> T) -> T {
    let reporter = &Reporter { language: host.name(), bar: OnceLock::new() };
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(LOG_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                reporter.log();
            }
        });
        // Dropping this ends the logging thread, also if `work` panics.
        let _running = running;
        let result = work(reporter);
        reporter.bar.get().inspect(|bar| bar.finish_and_clear());
        result
    })
}
