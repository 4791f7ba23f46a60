//! How a command ends.

use std::process::ExitCode;

use sysm_base::{Code, Diagnostic, Severity};

/// What the exit status says, from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
    pub(crate) fn worse(self, other: Outcome) -> Outcome {
        self.max(other)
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
}
