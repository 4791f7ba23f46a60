//! `sysm run`, for K3.

use sysm_base::{AnyError, Diagnostic, Source};
use sysm_k3::{Options, Program, Translated};
use sysm_semantics::{Executable, Fault};

use super::load::{load, print};
use crate::console::{self, Stream};
use crate::hosts::system_m::run::{Args, execute};
use crate::hosts::system_m::run_args::RunArgs;
use crate::outcome::Outcome;

pub(crate) fn run(args: &Args) -> Result<Outcome, AnyError> {
    let options = Options { canonical: args.canonical, ..Options::default() };
    let Some((program, translated)) = load(&args.file, &args.run.k3.include, options, Stream::Stderr)? else {
        return Ok(Outcome::Failed);
    };
    let lowered = translated.with_bids();
    let executable = Executable::compile(&lowered).expect("lowering makes no static error");
    let executable = executable.with_settings(settings(&args.run, &translated)?);
    let options = sysm_semantics::Options { limits: args.run.limits(), ..Default::default() };
    execute(args, &executable, &[], options, lowered.source(), |fault| {
        report_fault(fault, &program, &translated, lowered.source());
    })
}

/// What each peer starts with.
pub(crate) fn settings(args: &RunArgs, translated: &Translated) -> Result<Vec<Vec<String>>, AnyError> {
    let inputs = Vec::from_iter(args.inputs.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    Ok(sysm_semantics::read_settings(&translated.lowered.schema, args.k3.peers.as_deref(), &inputs)?)
}

/// `source` is that of the System M that ran.
pub(crate) fn report_fault(fault: Fault, program: &Program, translated: &Translated, source: &Source) {
    let Diagnostic { code, message, span, help, .. } = fault.diagnostic;
    match [span].iter().chain(&fault.stack).find_map(|span| translated.origin(source.line(span.start))) {
        Some(at) => {
            let fault = Diagnostic { help, ..Diagnostic::new(code, at.span, message) };
            print(
                Stream::Stderr,
                program,
                at.via.into_iter().fold(fault, |it, via| it.with_related(via, "within this annotation")),
            );
        }
        None => console::note(&format!("error[{}]: {message}", code.name())),
    }
}
