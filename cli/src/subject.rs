//! One file under analysis. Only this module knows which language a file is in.

use std::path::Path;

use sysm_calculus::{Diagnostic, Program, Source};
use sysm_driver::{Explanation, InferOptions, Report, Simplified};

use crate::input;
use crate::outcome::Reason;

pub(crate) struct Subject {
    program: Program,
}

impl Subject {
    /// Whether a file met in a folder is one to analyse.
    pub(crate) fn recognises(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == "sysm")
    }

    pub(crate) fn open(path: &Path) -> Result<Subject, Reason> {
        Ok(Subject { program: input::parse(input::read(path)?)? })
    }

    pub(crate) fn source(&self) -> &Source {
        self.program.source()
    }

    pub(crate) fn check(&self) -> Report {
        sysm_driver::check(&self.program)
    }

    pub(crate) fn infer(&self, options: &InferOptions) -> Report {
        sysm_driver::infer(&self.program, options)
    }

    pub(crate) fn simplify(&self) -> Simplified {
        sysm_driver::simplify(&self.program)
    }

    pub(crate) fn explain(&self) -> Explanation {
        sysm_driver::explain(&self.program)
    }

    /// The formatted text, or the syntax errors that prevent it.
    pub(crate) fn formatted(&self) -> Result<String, &[Diagnostic]> {
        self.program.formatted().ok_or(self.program.parse_errors())
    }
}
