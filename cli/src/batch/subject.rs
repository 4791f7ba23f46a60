//! One file under analysis, in either language.

use std::path::Path;

use sysm_base::{Diagnostic, Explained, Report, Source};
use sysm_calculus::Program;
use sysm_cpp_project::CppFile;
use sysm_system_m::InferOptions;

use crate::batch::select::Selection;
use crate::cpp::Analysed;
use crate::files::{input, is_cpp};
use crate::outcome::Reason;

pub(crate) enum Subject {
    SystemM(Program),
    /// The file's bytes, and what was found when all the C++ was read.
    Cpp(Vec<u8>, CppFile),
}

impl Subject {
    /// `cpp` is `None` for a command that takes only System M.
    pub(crate) fn open(path: &Path, cpp: Option<&Analysed>) -> Result<Subject, Reason> {
        let bytes = input::read(path)?;
        match cpp {
            _ if !is_cpp(path) => input::parse(bytes).map(Subject::SystemM),
            Some(cpp) => cpp.open(path, &bytes).map(|file| Subject::Cpp(bytes, file)),
            None => Err(input::NOT_FOR_CPP.into()),
        }
    }

    pub(crate) fn program(&self) -> Result<&Program, Reason> {
        match self {
            Subject::SystemM(program) => Ok(program),
            Subject::Cpp(..) => Err(input::NOT_FOR_CPP.into()),
        }
    }

    pub(crate) fn source(&self) -> &Source {
        match self {
            Subject::SystemM(program) => program.source(),
            Subject::Cpp(_, file) => file.source(),
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Subject::SystemM(program) => program.source().text().as_bytes(),
            Subject::Cpp(bytes, _) => bytes,
        }
    }

    /// With only the findings that `selection` leaves, and their edits.
    pub(crate) fn infer(&self, path: &Path, options: &InferOptions, selection: &Selection) -> Result<Report, Reason> {
        let mut outcome = Ok(());
        let select = |findings: &mut _| outcome = outcome.clone().and(selection.apply(path, self.source(), findings));
        let report = match self {
            Subject::SystemM(program) => sysm_system_m::infer_only(program, options, select),
            Subject::Cpp(_, file) => file.report_only(select),
        };
        outcome.map(|()| report)
    }

    /// Its uses after a move, and whatever else is wrong with it.
    pub(crate) fn errors(&self) -> Vec<Diagnostic> {
        match self {
            Subject::SystemM(program) => sysm_system_m::check(program).findings,
            Subject::Cpp(_, file) => file.findings().into(),
        }
    }

    pub(crate) fn explained(&self, with_cheap: bool) -> Vec<Explained> {
        match self {
            Subject::SystemM(program) => sysm_system_m::explain_copies(program),
            Subject::Cpp(_, file) => file.explained(with_cheap),
        }
    }
}
