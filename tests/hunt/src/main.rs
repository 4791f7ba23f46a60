//! Runs a hunt. The exit status is 0 if it passes, 1 if it doesn't, and 2 if it couldn't be done.

use std::process::ExitCode;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use clap::Parser;
use sysm_hunt::{Family, Fault, Hunt};

fn main() -> ExitCode {
    let hunt = Hunt::parse();
    let (start, done) = (Instant::now(), AtomicUsize::new(0));
    let progress = |cases: usize, wrong: usize| {
        let (done, seconds) = (done.fetch_add(cases, Relaxed) + cases, start.elapsed().as_secs());
        eprintln!("{done} of {} cases after {seconds} s; {wrong} wrong edits in this batch", hunt.cases);
    };
    let result = match hunt.family {
        Family::Pointers => hunt
            .run(|batch| progress(batch.cases, batch.count(Fault::WrongEdit)))
            .map(|report| (report.to_string(), report.passes())),
        Family::Idioms => hunt
            .run_idioms(|batch| progress(batch.cases, batch.count(Fault::WrongEdit)))
            .map(|report| (report.to_string(), report.passes())),
    };
    match result {
        Ok((report, passes)) => {
            print!("{report}");
            if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE }
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
