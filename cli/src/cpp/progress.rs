//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sysm_base::progress::{Progress, Stage};

use crate::console;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// With this many units to read, a log says so at once.
const MANY_UNITS: usize = 20;

struct Reporter {
    bar: ProgressBar,
    is_log: bool,
}

impl Reporter {
    fn log(&self) {
        if self.is_log
            && let Some(steps) = self.bar.length()
        {
            console::note(&format!("{}: {}/{steps}", self.bar.message(), self.bar.position()));
        }
    }
}

impl Progress for Reporter {
    fn begin(&self, stage: Stage, steps: usize) {
        self.bar.reset();
        self.bar.set_length(steps as u64);
        self.bar.set_message(match stage {
            Stage::Reading => "Reading C++",
            Stage::Confirming => "Compiling the edits",
            _ => "Linking and proving",
        });
        if stage == Stage::Reading && steps >= MANY_UNITS {
            self.log();
        }
    }

    fn advance(&self) {
        self.bar.inc(1);
    }
}

/// Shows the progress of `work` while it runs.
pub(crate) fn show_during<T>(work: impl FnOnce(&dyn Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let reporter = &Reporter { bar, is_log: !io::stderr().is_terminal() };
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
        reporter.bar.finish_and_clear();
        result
    })
}
