//! Compiling many translations as one C++ file, and running each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use sysm_native::toolchain::{Needs, link_reader};
use sysm_native::{Translation, runtime};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Build {
    /// Cheap to compile, and checks each access.
    Sanitized,
    /// Has the runtime's own allocator, and the warnings that need an optimiser.
    Optimised,
}

const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Werror";

/// Inlining at `-O0` would instrument the runtime's small functions again at each call. The other flags also spare code:
/// undefined behaviour shows as `SIGILL`, all blocks are `malloc`'s and so aligned, and no function returns a local's address.
const CLANG: &str = "clang++-19 -O0 -fsanitize=address,undefined -fno-sanitize=alignment,function \
                     -fsanitize-trap=undefined -fsanitize-address-use-after-return=never -ferror-limit=0 \
                     -fsanitize-address-outline-instrumentation -Dalways_inline=noinline";
const GCC: &str = "g++ -O2";

/// Differs from the status of a fault.
const SANITIZER_OPTIONS: &str = "exitcode=99:detect_leaks=0:symbolize=0";

pub struct Job<'j> {
    pub translation: &'j Translation,
    pub inputs: &'j [String],
}

#[derive(Clone)]
pub struct Run {
    pub trace: Vec<String>,
    pub errors: String,
    /// The exit status, or minus the signal.
    pub status: i32,
    /// The ending and line of the last fault that was raised.
    pub ending: String,
    pub line: u32,
    pub has_freed_all: bool,
}

/// For each job, its run or the compiler's complaint. Equal translations are compiled and run once.
pub fn run<'j>(build: Build, jobs: &[Job<'j>]) -> Vec<Result<Run, String>> {
    let folder = tempfile::tempdir().unwrap();
    let mut codes = BTreeSet::from_iter(jobs.iter().map(|job| &*job.translation.code));
    let needs = Needs {
        exceptions: jobs.iter().any(|job| job.translation.defers_faults),
        reader: jobs.iter().any(|job| job.translation.reads_files),
        mpi: false,
    };
    let mut refused = BTreeMap::new();
    while let Err(complaints) = compile(build, needs, &codes, folder.path()) {
        codes.retain(|code| !complaints.contains_key(code));
        refused.extend(complaints);
    }
    let numbers = BTreeMap::from_iter(codes.into_iter().zip(0..));
    let key = |job: &Job<'j>| Some((*numbers.get(&*job.translation.code)?, job.inputs));
    let keys = BTreeSet::<(usize, _)>::from_iter(jobs.iter().filter_map(key));
    let mut command = Command::new(folder.path().join("batch"));
    for (number, inputs) in &keys {
        let inputs = inputs.iter().flat_map(|input| ["--input".into(), input.replacen(" = ", "=", 1)]);
        command.arg(number.to_string()).args(inputs).arg("--");
    }
    command.env("ASAN_OPTIONS", SANITIZER_OPTIONS);
    let output = output(&mut command, folder.path());
    assert!(output.status.success(), "{output:?}");
    let summary = String::from_utf8(output.stdout).unwrap();
    let runs = summary.lines().enumerate().map(|(number, line)| read_run(folder.path(), number, line));
    let runs = BTreeMap::from_iter(keys.into_iter().zip(runs));
    let result = |job| key(job).map(|key| runs[&key].clone()).ok_or_else(|| refused[&*job.translation.code].clone());
    jobs.iter().map(result).collect()
}

fn output(command: &mut Command, folder: &Path) -> Output {
    command.current_dir(folder).output().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()))
}

/// Builds `batch`, or gives the first error in each code that has one.
fn compile<'c>(
    build: Build,
    needs: Needs,
    codes: &BTreeSet<&'c str>,
    folder: &Path,
) -> Result<(), BTreeMap<&'c str, String>> {
    fs::write(folder.join("batch.cpp"), source(codes)).unwrap();
    let mut words = if build == Build::Sanitized { CLANG } else { GCC }.split(' ').chain(WARNINGS.split(' '));
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args(["-std=c++17", "-pthread", "batch.cpp", "-o", "batch"]);
    if needs.reader {
        command.args(link_reader(folder).unwrap());
    }
    let output = output(command.args((!needs.exceptions).then_some("-fno-exceptions")), folder);
    if output.status.success() {
        return Ok(());
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    let lines = Vec::from_iter(messages.lines());
    let complaint = |(number, &code)| {
        let place = format!("program{number}:");
        let first = lines.iter().position(|line| line.starts_with(&place) || line.contains(&format!("at {place}")))?;
        // An error in a template stands before the program's line for Clang, and after it for GCC.
        let is_error = |&at: &usize| lines[at].contains("error: ");
        let error =
            if build == Build::Sanitized { (0..=first).rfind(is_error) } else { (first..lines.len()).find(is_error) }?;
        Some((code, lines[error..lines.len().min(error + 3)].join("\n")))
    };
    let complaints = BTreeMap::from_iter(codes.iter().enumerate().filter_map(complaint));
    assert!(!complaints.is_empty(), "{messages}");
    Err(complaints)
}

fn source(codes: &BTreeSet<&str>) -> String {
    let mut text = runtime::before() + "namespace {\n";
    for (number, code) in codes.iter().enumerate() {
        text += &format!("namespace p{number} {{\n#line 1 \"program{number}\"\n{code}\n}}\n");
    }
    let entries: String = (0..codes.len()).map(|number| format!("&p{number}::entry, ")).collect();
    let (after, main) = (runtime::after(), include_str!("batch.cpp"));
    text + &format!(
        "#line 1 \"runtime\"
const sysm::Entry* const entries[] = {{{entries}nullptr}};
}}
namespace sysm {{ [[noreturn]] inline void runtime_fail(Ending, Line, const char*, ...); }}
#define fail runtime_fail
{after}
#undef fail
{main}"
    )
}

fn read_run(folder: &Path, number: usize, summary: &str) -> Run {
    let [trace, errors] =
        ["out", "err"].map(|extension| fs::read(folder.join(format!("{number}.{extension}"))).unwrap());
    let words = Vec::from_iter(summary.split(' '));
    Run {
        trace: String::from_utf8_lossy(&trace).split_terminator('\n').map(String::from).collect(),
        errors: String::from_utf8_lossy(&errors).into(),
        status: words[0].parse().unwrap(),
        ending: words[1].into(),
        line: words[2].parse().unwrap(),
        has_freed_all: words[3] == "1",
    }
}
