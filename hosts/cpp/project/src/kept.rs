//! A solved program that outlasts its run, for drafts to go on from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sysm_base::Span;
use sysm_facts::{FunctionId, Program};
use sysm_loans::Suspended;

use crate::link::{File, Known, Linked};

/// The functions of one file, each with its text.
pub(crate) type Bodies = Vec<(FunctionId, Span)>;

#[derive(Debug)]
pub(crate) struct Kept {
    pub program: Program,
    pub known: Known,
    /// `None` while a draft has it.
    pub analysis: Option<Suspended>,
    pub bodies: BTreeMap<PathBuf, Bodies>,
}

impl Kept {
    pub fn new(linked: Linked<'_>, analysis: Suspended) -> Self {
        let bodies = linked.files.iter().map(|(&path, file)| (path.to_owned(), bodies_in(file))).collect();
        Kept { program: linked.program, known: linked.known, analysis: Some(analysis), bodies }
    }
}

pub(crate) fn bodies_in(file: &File) -> Bodies {
    file.readings.iter().flat_map(|reading| reading.iter().map(|(id, text)| (*id, text.span))).collect()
}
