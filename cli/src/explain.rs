//! `sysm explain`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use crate::console::{self, Stream};
use crate::outcome::{Reason, contain_panic};
use crate::subject::Subject;
use crate::{Outcome, input, render};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file, or `-` for standard input
    file: PathBuf,
}

pub(crate) fn run(args: &Args) -> Outcome {
    contain_panic(|| explain(&args.file))
        .unwrap_or_else(|reason| console::fail(format!("{}: {reason}", input::name(&args.file))))
}

fn explain(path: &Path) -> Result<Outcome, Reason> {
    // Exiting frees a big tree much faster than dropping it.
    let subject = ManuallyDrop::new(Subject::open(path)?);
    let explanation = subject.explain();
    Stream::Stdout.write(&console::printable_lines(&explanation.text));
    if !explanation.text.is_empty() && !explanation.findings.is_empty() {
        Stream::Stdout.write("\n");
    }
    render::print_full(Stream::Stdout, path, subject.source(), &explanation.findings);
    Ok(Outcome::of(&explanation.findings))
}
