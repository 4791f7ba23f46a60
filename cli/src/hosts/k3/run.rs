//! `sysm run`, for K3.

use sysm_base::{AnyError, Diagnostic, Span};
use sysm_k3::{Options, Program, Translated};
use sysm_semantics::Executable;

use super::load::{load, print};
use crate::console::{self, Stream};
use crate::hosts::system_m::run::{Args, execute};
use crate::hosts::system_m::run_args::RunArgs;
use crate::outcome::Outcome;
use crate::settings::Settings;

pub(crate) fn run(args: &Args, project: &Settings) -> Result<Outcome, AnyError> {
    let options = Options { canonical: args.canonical, ..Options::default() };
    let Some((program, translated)) = load(&args.file, &args.run.k3.include.folders(project), options, Stream::Stderr)?
    else {
        return Ok(Outcome::Failed);
    };
    let lowered = translated.with_bids();
    let executable = Executable::compile(&lowered).expect("lowering makes no static error");
    let executable = executable.with_settings(settings(&args.run, &program, &translated)?);
    let options = sysm_semantics::Options { limits: args.run.limits(), ..Default::default() };
    execute(args, &executable, &[], options, lowered.source(), |fault| {
        print_fault(&program, translated.blame(&fault, lowered.source()));
    })
}

/// What each peer starts with.
pub(crate) fn settings(
    args: &RunArgs,
    program: &Program,
    translated: &Translated,
) -> Result<Vec<Vec<String>>, AnyError> {
    let inputs = Vec::from_iter(args.inputs.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let peers = sysm_semantics::read_settings(&translated.lowered.schema, args.k3.peers.as_deref(), &inputs)?;
    for role in program.idle_roles(&peers) {
        console::note(&format!("warning: the role `{role}` starts nothing, since the program has no such source"));
    }
    Ok(peers)
}

pub(crate) fn print_fault(program: &Program, fault: Diagnostic) {
    if fault.span == Span::default() {
        console::note(&format!("error[{}]: {}", fault.code.name(), fault.message));
    } else {
        print(Stream::Stderr, program, fault);
    }
}
