//! `sysm verify`.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use sysm_base::{AnyError, counted};
use sysm_calculus::Program;
use sysm_semantics::Ending;
use sysm_system_m::{Counterexample, Side, Verdict, VerifyError, VerifyOptions};
use sysm_workspace::replace::Output;
use sysm_workspace::{describe_io, read};

use super::load::load;
use crate::console::{self, Stream};
use crate::hosts::table::HOSTS;
use crate::outcome::Outcome;
use crate::output::render;

/// How much of the traces is shown before the point where they diverge.
const AGREED_LINES: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The program, or `-` for standard input
    #[arg(value_name = "A")]
    first: PathBuf,

    /// The program to compare it with [default: its canonical variant]
    #[arg(value_name = "B")]
    second: Option<PathBuf>,

    /// Give the solver and the machine N times their usual steps
    #[arg(long, value_name = "N", default_value_t = VerifyOptions::default().budget, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,

    /// Search this many rounds of each loop for a counterexample
    #[arg(long, value_name = "N", default_value_t = VerifyOptions::default().rounds)]
    rounds: u32,

    /// Write each query to this folder, as SMT-LIB
    #[arg(long, value_name = "DIR")]
    emit_smt: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.display(), describe_io(.1))]
struct NoFolder(PathBuf, std::io::Error);

pub(crate) fn run(args: &Args) -> Result<Outcome, AnyError> {
    let (first, second) = (load(&args.first)?, args.second.as_deref().map(load).transpose()?);
    let files =
        [(&*args.first, &*first), (args.second.as_deref().unwrap_or(&args.first), second.as_deref().unwrap_or(&first))];
    let options = VerifyOptions { budget: args.budget, rounds: args.rounds, keep_queries: args.emit_smt.is_some() };
    let verification = match &second {
        None => sysm_system_m::verify(&first, &options),
        Some(second) => sysm_system_m::compare(&first, second, &options),
    };
    if let Err(VerifyError::Invalid(side, errors)) = &verification {
        render::print_full(Stream::Stderr, files[*side].0, files[*side].1.source(), errors);
        return Ok(Outcome::Failed);
    }
    let verification = verification?;
    if let Some(folder) = &args.emit_smt {
        emit(folder, &verification.queries)?;
    }
    let other = args.second.as_deref().map_or("its canonical variant".into(), read::name);
    let names = [&*read::name(&args.first), &*other];
    let say = |text: String| Stream::Stdout.write(&console::printable_lines(&text));
    Ok(match verification.verdict {
        Verdict::Proved(method) => {
            say(format!("proved\n{} behaves as {} on every input: {method}.\n", names[0], names[1]));
            Outcome::Done
        }
        Verdict::Refuted(example) => {
            say(refutation(&example, names));
            show_faults(&example, files);
            Outcome::Finding
        }
        Verdict::Unknown(reason) => {
            let (budget, rounds) = (args.budget.saturating_mul(10), args.rounds.saturating_mul(4).max(2));
            say(format!(
                "unknown\n{reason}.\n`--budget {budget}` allows more steps, and `--rounds {rounds}` a deeper search.\n"
            ));
            Outcome::Unknown
        }
    })
}

fn emit(folder: &Path, queries: &[(String, String)]) -> Result<(), AnyError> {
    const QUERY: Output =
        Output { name: "a query", recognises: |path, _| path.extension().is_some_and(|it| it == "smt2") };
    fs::create_dir_all(folder).map_err(|error| NoFolder(folder.into(), error))?;
    for ((purpose, text), number) in queries.iter().zip(1..) {
        QUERY.write(&folder.join(format!("{number:03}-{purpose}.smt2")), text.as_bytes(), &HOSTS)?;
    }
    Ok(())
}

fn refutation(example: &Counterexample, names: [&str; 2]) -> String {
    let mut text = format!("refuted\n{} and {} behave differently", names[0], names[1]);
    if !example.inputs.is_empty() {
        text += " with\n ";
    }
    for (name, value) in &example.inputs {
        let _ = write!(text, " --input {}", quote(&format!("{name}={}", escaped(&value.to_string()))));
    }
    text += "\n";
    let skipped = example.agreed.saturating_sub(AGREED_LINES);
    for (name, side) in names.iter().zip(&example.sides) {
        let _ = writeln!(text, "\n{name}:");
        if skipped > 0 {
            let _ = writeln!(text, "    … {}", counted(skipped, "equal observation"));
        }
        for line in &side.trace[skipped..example.agreed] {
            let _ = writeln!(text, "    {line}");
        }
        let _ = writeln!(text, "  > {}", side.trace.get(example.agreed).map_or_else(|| ending(side), String::as_str));
    }
    text
}

fn ending<'a>(side: &Side) -> &'a str {
    match side.fault.as_ref().map(|fault| fault.ending) {
        None => "(ends normally)",
        Some(Ending::Hole) => "(ends in a hole fault)",
        Some(_) => "(ends in an error)",
    }
}

/// Shows each fault at the point where the runs diverge, with the move behind it.
fn show_faults(example: &Counterexample, files: [(&Path, &Program); 2]) {
    for (side, (path, program)) in example.sides.iter().zip(files) {
        if let Some(fault) = &side.fault
            && side.trace.len() == example.agreed
        {
            Stream::Stdout.write("\n");
            render::print_full(Stream::Stdout, path, program.source(), std::slice::from_ref(&fault.diagnostic));
        }
    }
}

/// `value` with JSON escapes for the characters that the console would replace, so that it can be pasted.
fn escaped(value: &str) -> String {
    let escape = |each: char| match each.to_string() {
        text if console::printable(&text) == text => text,
        text => text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    value.chars().map(escape).collect()
}

/// `word` as a POSIX shell takes it.
fn quote(word: &str) -> String {
    let is_plain = word.chars().all(|each| each.is_alphanumeric() || matches!(each, '=' | '-' | '_'));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
