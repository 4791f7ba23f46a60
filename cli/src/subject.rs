//! One file under analysis. Only this module knows which language a file is in.

use std::path::Path;

use sysm_calculus::{Program, Source};
use sysm_driver::cpp::CppFile;
use sysm_driver::{Explanation, InferOptions, Report};

use crate::cpp::{Analysed, is_cpp};
use crate::input;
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

    pub(crate) fn check(&self) -> Report {
        match self {
            Subject::SystemM(program) => sysm_driver::check(program),
            Subject::Cpp(_, file) => file.report(),
        }
    }

    pub(crate) fn infer(&self, options: &InferOptions) -> Report {
        match self {
            Subject::SystemM(program) => sysm_driver::infer(program, options),
            Subject::Cpp(_, file) => file.report(),
        }
    }

    pub(crate) fn explain(&self) -> Explanation {
        match self {
            Subject::SystemM(program) => sysm_driver::explain(program),
            Subject::Cpp(_, file) => file.explanation(),
        }
    }
}
