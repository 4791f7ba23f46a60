//! Runs a hunt. The exit status is 0 if it passes, 1 if it doesn't, and 2 if it couldn't be done.

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use clap::Parser;
use sysm_hunt::{Fault, Hunt};

fn main() -> ExitCode {
    let hunt = Hunt::parse();
    let (start, done) = (Instant::now(), AtomicUsize::new(0));
    let result = hunt.run(|batch| {
        let done = done.fetch_add(batch.cases, Relaxed) + batch.cases;
        let (seconds, wrong) = (start.elapsed().as_secs(), batch.count(Fault::WrongEdit));
        eprintln!("{done} of {} cases after {seconds} s; {wrong} wrong edits in this batch", hunt.cases);
    });
    match result {
        Ok(report) => {
            print!("{report}");
            ExitCode::from(u8::from(!report.passes()))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
