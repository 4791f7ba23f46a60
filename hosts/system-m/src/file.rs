//! A System M file, as a command sees it.

use sysm_base::host::batch::{Analyser, Analysis, Entry, File, Opener};
use sysm_base::progress::Progress;
use sysm_base::{AnyError, Diagnostic, Explained, Explanation, ListFate, Report, Source};
use sysm_calculus::Program;

use crate::explain::{explain, explain_copies};
use crate::pipeline::{InferOptions, check, infer_only};

pub struct SystemMFile {
    pub program: Program,
    options: InferOptions,
}

impl SystemMFile {
    pub fn parse(bytes: Vec<u8>, options: InferOptions) -> Result<Self, AnyError> {
        Ok(SystemMFile { program: Program::parse(sysm_base::decode(bytes)?)?, options })
    }
}

impl Analyser for InferOptions {
    /// Each file stands by itself, so all the work is left until it is opened.
    fn analyse(&self, _: &mut Vec<Entry>, _: &dyn Progress) -> Result<Analysis, AnyError> {
        let options = self.clone();
        let open: Opener = Box::new(move |_, bytes| Ok(Box::new(SystemMFile::parse(bytes, options.clone())?)));
        Ok(Analysis { open, failures: Vec::new(), notes: Vec::new() })
    }
}

impl File for SystemMFile {
    fn source(&self) -> &Source {
        self.program.source()
    }

    fn errors(&self) -> Vec<Diagnostic> {
        check(&self.program).findings
    }

    fn infer(&self, select: &mut dyn FnMut(&mut Vec<Diagnostic>)) -> Report {
        infer_only(&self.program, &self.options, select)
    }

    fn explained(&self, _: bool) -> Vec<Explained> {
        explain_copies(&self.program)
    }

    fn explanation(&self) -> Option<Explanation> {
        Some(explain(&self.program))
    }

    fn lists(&self) -> Vec<ListFate> {
        sysm_native::list_fates(&self.program)
    }
}
