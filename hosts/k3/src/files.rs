//! The files of a program, which share one range of offsets.

use std::path::{Path, PathBuf};

use sysm_base::{Code, Diagnostic, Source, Span};
use sysm_k3_syntax::tree::At;

/// In characters. A message may quote types of any size.
const LONGEST_MESSAGE: usize = 1000;

#[derive(Debug)]
pub struct File {
    /// As it is printed.
    pub path: PathBuf,
    pub source: Source,
    pub offset: u32,
    /// Whether it is part of sysm's own library.
    pub is_shipped: bool,
    /// The `include` in the main file that leads to it.
    pub included_at: Span,
}

/// The main file comes first.
#[derive(Debug, Default)]
pub struct Files(pub(crate) Vec<File>);

impl File {
    /// A span of the program, as one of this file's own text.
    pub fn local(&self, span: Span) -> Span {
        Span::new(span.start - self.offset, span.end - self.offset)
    }

    fn end(&self) -> u32 {
        self.offset + self.source.text().len() as u32
    }
}

impl Files {
    pub fn main(&self) -> &File {
        &self.0[0]
    }

    pub fn of(&self, span: Span) -> &File {
        &self.0[self.0.partition_point(|file| file.offset <= span.start) - 1]
    }

    pub fn is_in_main(&self, span: Span) -> bool {
        span.start <= self.main().end()
    }

    pub(crate) fn next_offset(&self) -> u32 {
        self.0.last().map_or(0, |last| last.end() + 1)
    }

    /// Its file and line, as `query.k3:12`.
    pub fn place(&self, span: Span) -> String {
        let file = self.of(span);
        format!("{}:{}", file.path.display(), file.source.line(file.local(span).start))
    }

    /// The same finding, with places in the main file alone. Its message names the place that it loses.
    pub fn for_main(&self, mut finding: Diagnostic) -> Diagnostic {
        finding.related.retain(|label| self.is_in_main(label.span));
        if !self.is_in_main(finding.span) {
            let file = self.of(finding.span);
            let column = file.source.position(file.local(finding.span).start).column;
            finding.message = format!("in {}:{column}, {}", self.place(finding.span), finding.message);
            finding.span = finding.related.pop().map_or(file.included_at, |label| label.span);
            finding.label = "reached from here".into();
        }
        finding
    }
}

pub(crate) fn error(code: Code, at: At, message: impl Into<String>) -> Diagnostic {
    let mut message = message.into();
    if let Some((end, _)) = message.char_indices().nth(LONGEST_MESSAGE) {
        message.replace_range(end.., "…");
    }
    let error = Diagnostic::new(code, at.span, message);
    at.via.into_iter().fold(error, |error, via| error.with_related(via, "within this annotation"))
}

pub(crate) fn is_k3(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("k3"))
}
