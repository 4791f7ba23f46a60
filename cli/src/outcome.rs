//! How a command ends.

use std::any::Any;
use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use sysm_base::{Code, Diagnostic, Severity};
pub(crate) use sysm_workspace::describe_io;

/// What the exit status says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Exit 0: nothing is wrong.
    #[default]
    Done,
    /// Exit 3: the solver could not decide.
    Unknown,
    /// Exit 1: an error in the program, a fault, a refutation, or changes due.
    Finding,
    /// Exit 2: the job could not be done.
    Failed,
}

impl Outcome {
    /// The worse of the two.
    pub(crate) fn worse(self, other: Outcome) -> Outcome {
        match (self, other) {
            (Outcome::Failed, _) | (_, Outcome::Failed) => Outcome::Failed,
            (Outcome::Finding, _) | (_, Outcome::Finding) => Outcome::Finding,
            (Outcome::Unknown, _) | (_, Outcome::Unknown) => Outcome::Unknown,
            (Outcome::Done, Outcome::Done) => Outcome::Done,
        }
    }

    /// The outcome that the worst of `findings` calls for.
    pub(crate) fn of(findings: &[Diagnostic]) -> Outcome {
        let of_code = |code: Code| match code {
            _ if code.prevents_analysis() => Outcome::Failed,
            _ if code.severity() == Severity::Error => Outcome::Finding,
            Code::Unproved => Outcome::Unknown,
            _ => Outcome::Done,
        };
        findings.iter().map(|finding| of_code(finding.code)).fold(Outcome::Done, Outcome::worse)
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> ExitCode {
        ExitCode::from(match outcome {
            Outcome::Done => 0,
            Outcome::Finding => 1,
            Outcome::Failed => 2,
            Outcome::Unknown => 3,
        })
    }
}

/// Why a file could not be handled, in one line and without the file's name.
pub(crate) type Reason = String;

/// Leaves the reporting of a panic to whoever catches it, unless a backtrace is wanted.
pub(crate) fn silence_panic_hook() {
    if env::var_os("RUST_BACKTRACE").is_none_or(|setting| setting == "0") {
        panic::set_hook(Box::new(|_| {}));
    }
}

pub(crate) fn describe_panic(payload: &(dyn Any + Send)) -> Reason {
    let message = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
    format!("internal error: {} (a bug in sysm; RUST_BACKTRACE=1 shows where)", message.unwrap_or("no message"))
}

/// Runs `work`, so that a bug met on one file spares the others.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Reason>) -> Result<T, Reason> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(describe_panic(&*payload)))
}

#[cfg(test)]
mod tests {
    use sysm_base::Span;

    use super::*;

    #[test]
    fn the_worst_finding_decides() {
        let of = |codes: &[Code]| {
            Outcome::of(&codes.iter().map(|&code| Diagnostic::new(code, Span::at(0), "")).collect::<Vec<_>>())
        };
        assert_eq!(of(&[Code::LastCopy]), Outcome::Done);
        assert_eq!(of(&[Code::LastCopy, Code::Unproved]), Outcome::Unknown);
        assert_eq!(of(&[Code::UseAfterMove, Code::Unproved]), Outcome::Finding);
        assert_eq!(of(&[Code::Syntax, Code::UseAfterMove]), Outcome::Failed);
    }

    #[test]
    fn a_panic_becomes_a_reason() {
        let reason = catch_panic::<()>(|| panic!("out of step")).unwrap_err();
        assert!(reason.starts_with("internal error: out of step"), "{reason}");
    }
}
