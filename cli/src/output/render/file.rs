//! What every output format knows of the file that findings are about.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashMap;
use sysm_base::{Code, Diagnostic, Position, Source, Span};

use crate::console::printable;

/// SARIF's `partialFingerprints`, by which a viewer follows a finding from one commit to the next.
pub(super) type Fingerprints = FxHashMap<(Span, Code), String>;

pub(super) struct ShownFile<'a> {
    pub path: &'a Path,
    pub name: Cow<'a, str>,
    pub source: &'a Source,
    /// Empty unless the format is SARIF.
    pub fingerprints: Fingerprints,
}

impl ShownFile<'_> {
    /// `name:line:column`.
    pub fn locate(&self, finding: &Diagnostic) -> String {
        let Position { line, column } = self.source.position(finding.span.start);
        [&printable(&self.name), ":", itoa::Buffer::new().format(line), ":", itoa::Buffer::new().format(column)]
            .concat()
    }
}
