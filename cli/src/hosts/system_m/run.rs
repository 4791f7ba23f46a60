//! `sysm run`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use sysm_base::{AnyError, Source, Span};
use sysm_semantics::{Executable, Fault, Options, Stats, Step, Value};
use sysm_workspace::read;

use super::load::load;
use super::run_args::{RunArgs, refuse_inputs};
use crate::console::{self, Stream, printable};
use crate::outcome::Outcome;
use crate::output::render;

/// How many calls are shown at each end of a deep stack.
const CALLS_AT_EACH_END: usize = 8;

/// How much of a step's source is quoted.
const QUOTED_CHARACTERS: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The program, or `-` for standard input
    pub(crate) file: PathBuf,

    /// Copy at every site, whatever its bid
    #[arg(long)]
    pub(crate) canonical: bool,

    /// Show each rule fired, what it observes and the store, on standard error
    #[arg(long)]
    steps: bool,

    /// End standard error with the run's costs, as one line of JSON
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, AnyError> {
    let program = load(&args.file)?;
    match Executable::compile(&program) {
        Ok(executable) => {
            let options = Options { canonical: args.canonical, limits: args.run.limits(), ..Options::default() };
            execute(args, &executable, &args.run.values()?, options, program.source(), |fault| {
                render::print_full(Stream::Stderr, &args.file, program.source(), &[fault.diagnostic]);
                print_stack(&fault.stack, &args.file, program.source());
            })
        }
        Err(errors) => {
            render::print_full(Stream::Stderr, &args.file, program.source(), &errors);
            Ok(Outcome::Failed)
        }
    }
}

pub(crate) fn execute(
    args: &Args,
    executable: &Executable,
    inputs: &[(String, Value)],
    options: Options,
    source: &Source,
    report: impl FnOnce(Fault),
) -> Result<Outcome, AnyError> {
    let mut trace = TraceWriter::new(args.steps);
    let mut observe = |line: &str| trace.write(line);
    let mut stderr_is_closed = false;
    let result = if args.steps {
        executable.run_steps(inputs, &options, &mut observe, &mut |step| {
            stderr_is_closed = io::stderr().write_all(describe_step(step, source).as_bytes()).is_err();
            if stderr_is_closed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    } else {
        executable.run(inputs, &options, &mut observe)
    };
    let ended = result.map_err(refuse_inputs)?;
    let was_stopped = stderr_is_closed || trace.error.is_some();
    let mut outcome = trace.finish();
    if let Some(fault) = ended.fault
        && !was_stopped
    {
        report(fault);
        outcome = outcome.worse(Outcome::Finding);
    }
    if args.stats {
        let Stats { steps, copies, moves, cells_copied, peak_cells, .. } = ended.stats;
        let stats = serde_json::json!({
            "steps": steps, "copies": copies, "moves": moves, "cells_copied": cells_copied, "peak_cells": peak_cells,
        });
        console::note(&stats.to_string());
    }
    Ok(outcome)
}

/// Standard output, buffered unless someone is watching the lines arrive.
struct TraceWriter {
    out: BufWriter<io::Stdout>,
    is_terminal: bool,
    flushes_lines: bool,
    error: Option<io::Error>,
}

impl TraceWriter {
    fn new(is_interleaved: bool) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let out = BufWriter::with_capacity(64 << 10, io::stdout());
        TraceWriter { out, is_terminal, flushes_lines: is_terminal || is_interleaved, error: None }
    }

    fn write(&mut self, line: &str) -> ControlFlow<()> {
        let line = if self.is_terminal { printable(line) } else { line.into() };
        let written = writeln!(self.out, "{line}");
        self.error = written.and_then(|()| if self.flushes_lines { self.out.flush() } else { Ok(()) }).err();
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn finish(mut self) -> Outcome {
        console::outcome_of_writing(self.error.take().or_else(|| self.out.flush().err()).as_ref())
    }
}

/// The start of the source at `span`, on one line.
fn quote(source: &Source, span: Span) -> String {
    let text = source.slice(span);
    let start: String = text.chars().take_while(|each| !"\r\n".contains(*each)).take(QUOTED_CHARACTERS).collect();
    format!("`{start}{}`", if start.len() < text.len() { " ..." } else { "" })
}

fn describe_step(step: &Step, source: &Source) -> String {
    let (line, quoted) = (source.line(step.span.start), quote(source, step.span));
    let within = if step.is_in_library { " within" } else { "" };
    let mut text = format!("step {}, line {line}: {}{within} {}\n", step.number, step.rule, printable(&quoted));
    let sections =
        [("observes", &step.observations), ("stack", &step.stack), ("pool", &step.pool), ("memory", &step.memory)];
    for (title, rows) in sections {
        for (index, row) in rows.iter().enumerate() {
            text += &format!("  {:<9} {}\n", if index == 0 { title } else { "" }, printable(row));
        }
    }
    text
}

fn print_stack(calls: &[Span], path: &Path, source: &Source) {
    if calls.is_empty() {
        return;
    }
    let print_call = |&call: &Span| {
        let at = source.position(call.start);
        console::note(&format!("  {}, called at {}:{}:{}", quote(source, call), read::name(path), at.line, at.column));
    };
    console::note("call stack, innermost first:");
    match calls.len().checked_sub(2 * CALLS_AT_EACH_END) {
        Some(elided @ 2..) => {
            calls[..CALLS_AT_EACH_END].iter().for_each(print_call);
            console::note(&format!("  ... {elided} more calls"));
            calls[CALLS_AT_EACH_END + elided..].iter().for_each(print_call);
        }
        _ => calls.iter().for_each(print_call),
    }
}
