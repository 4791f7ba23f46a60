//! `sysm explain`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use sysm_driver::cpp::Task;

use crate::console::{self, Stream};
use crate::cpp::{CppArgs, Plan};
use crate::outcome::{Reason, contain_panic};
use crate::paths::Entry;
use crate::subject::Subject;
use crate::{Outcome, input, render};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file, or `-` for standard input
    file: PathBuf,

    #[command(flatten)]
    cpp: CppArgs,
}

pub(crate) fn run(args: &Args) -> Outcome {
    contain_panic(|| explain(&args.file, &args.cpp))
        .unwrap_or_else(|reason| console::fail(format!("{}: {reason}", input::name(&args.file))))
}

fn explain(path: &Path, args: &CppArgs) -> Result<Outcome, Reason> {
    let plan = Plan { args, task: Task::Explain, verify: true, unsafe_fixes: false, refs: false };
    let analysed = plan.analyse(&mut vec![Entry { path: path.into(), problem: None, is_named: true }])?;
    // Exiting frees a big tree much faster than dropping it.
    let subject = ManuallyDrop::new(Subject::open(path, Some(&analysed))?);
    let explanation = subject.explain();
    Stream::Stdout.write(&console::printable_lines(&explanation.text));
    if !explanation.text.is_empty() && !explanation.findings.is_empty() {
        Stream::Stdout.write("\n");
    }
    render::print_full(Stream::Stdout, path, subject.source(), &explanation.findings);
    Ok(Outcome::of(&explanation.findings))
}
