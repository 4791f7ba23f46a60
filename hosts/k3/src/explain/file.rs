//! A K3 file, as a command sees it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sysm_base::flow::Bid;
use sysm_base::host::batch;
use sysm_base::{Diagnostic, Explained, Fate, ListFate, Report, Source};

use super::handovers::{Handover, handovers};
use super::lists::lists;
use super::verdicts::Bidden;
use crate::files::Files;
use crate::lower::Options;
use crate::program::{Program, Translated};
use crate::site::SiteKind;

pub(crate) struct K3File {
    program: Program,
    translated: Result<Translated, Vec<Diagnostic>>,
    bidden: OnceLock<Bidden>,
}

impl K3File {
    pub fn read(path: &Path, text: String, folders: &[PathBuf]) -> Self {
        let program = Program::read(path, text, folders);
        K3File { translated: program.translate(Options::default()), program, bidden: OnceLock::new() }
    }

    pub fn files(&self) -> &Files {
        self.program.files()
    }

    /// `None` if the program has errors.
    fn bidden(&self) -> Option<(&Translated, &Bidden)> {
        let translated = self.translated.as_ref().ok()?;
        Some((translated, self.bidden.get_or_init(|| Bidden::of(self.files(), translated))))
    }

    /// Those of the main file.
    pub fn handovers(&self) -> Vec<Handover> {
        let all = self.bidden().into_iter().flat_map(|(translated, bidden)| handovers(translated, bidden));
        all.filter(|it| self.files().is_in_main(it.at.span)).collect()
    }

    fn explain(&self, handover: &Handover) -> Explained {
        let Handover { at, verdict, .. } = handover;
        let fate = Some(Fate {
            name: handover.name(self.files()),
            span: at.span,
            reason: verdict.reason,
            sentence: handover.sentence(),
            chain: Vec::from_iter(verdict.keeper.filter(|&keeper| self.files().is_in_main(keeper))),
            assumptions: Vec::new(),
        });
        let (source, variable) = if verdict.bid == Bid::Ref { (None, fate) } else { (fate, None) };
        let (handed, expression) = (Some(handover.kind_name()), Some(at.span));
        Explained { handed, in_loop: verdict.in_loop, source, variable, expression, ..Explained::default() }
    }
}

impl batch::File for K3File {
    fn source(&self) -> &Source {
        &self.files().main().source
    }

    fn errors(&self) -> Vec<Diagnostic> {
        let errors = self.translated.as_ref().err().into_iter().flatten();
        let mut errors = Vec::from_iter(errors.map(|error| self.files().for_main(error.clone())));
        errors.sort_by_key(|error| error.span);
        errors
    }

    /// K3 has no way to write a move, so there is nothing to edit.
    fn infer(&self, select: &mut dyn FnMut(&mut Vec<Diagnostic>)) -> Report {
        let mut findings = self.errors();
        select(&mut findings);
        Report { findings, edits: Vec::new() }
    }

    fn explained(&self, with_cheap: bool) -> Vec<Explained> {
        let is_cheap = |it: &Handover| {
            it.is_scalar || it.kind == Some(SiteKind::Part) && it.is_temporary && it.verdict.bid != Bid::Copy
        };
        self.handovers().iter().filter(|it| with_cheap || !is_cheap(it)).map(|it| self.explain(it)).collect()
    }

    fn lists(&self) -> Vec<ListFate> {
        lists(&self.program)
    }

    fn lowered(&self) -> &str {
        self.bidden().map_or("", |(_, bidden)| bidden.program.source().text())
    }
}
