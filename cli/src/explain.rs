//! `sysm explain`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use sysm_driver::cpp::Task;

use crate::console::{self, Stream};
use crate::cpp::{CppArgs, Plan};
use crate::outcome::{Reason, contain_panic};
use crate::paths::Paths;
use crate::subject::Subject;
use crate::{Outcome, input, render};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file, or `-` for standard input
    file: PathBuf,

    /// Also say why each C++ variable that is a copy can or can't be `const&`
    #[arg(long)]
    refs: bool,

    /// Also read this C++ file or folder, as `infer` would, for what its functions do; may be repeated
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,

    #[command(flatten)]
    cpp: CppArgs,
}

pub(crate) fn run(args: &Args) -> Outcome {
    contain_panic(|| explain(args))
        .unwrap_or_else(|reason| console::fail(format!("{}: {reason}", input::name(&args.file))))
}

fn explain(args: &Args) -> Result<Outcome, Reason> {
    let plan = Plan { args: &args.cpp, task: Task::Explain, verify: true, unsafe_fixes: false, refs: args.refs };
    let (path, paths) = (&args.file, Paths::of([&args.file].into_iter().chain(&args.with).cloned().collect()));
    let analysed = plan.analyse(&mut paths.entries(true)?.collect())?;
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
