//! The `json` format: an array with one finding on each line.

use serde::Serialize;
use sysm_base::{Diagnostic, Position, Source, Span};
use sysm_workspace::on_new_line;

use super::file::ShownFile;

#[derive(Serialize)]
struct Finding<'a> {
    file: &'a str,
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    #[serde(flatten)]
    location: Location,
    label: &'a str,
    related: Vec<Related<'a>>,
    help: Option<&'a str>,
    fix: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    location: Location,
}

#[derive(Serialize)]
struct Edit<'a> {
    text: &'a str,
    #[serde(flatten)]
    location: Location,
}

#[derive(Serialize)]
pub(crate) struct Location {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    start_byte: u32,
    end_byte: u32,
}

impl Location {
    pub(crate) fn new(source: &Source, span: Span) -> Location {
        let Position { line, column } = source.position(span.start);
        let Position { line: end_line, column: end_column } = source.position(span.end);
        Location { line, column, end_line, end_column, start_byte: span.start, end_byte: span.end }
    }
}

pub(super) fn finding(file: &ShownFile, finding: &Diagnostic) -> String {
    let locate = |span| Location::new(file.source, span);
    on_new_line(&Finding {
        file: &file.name,
        severity: finding.code.severity().name(),
        code: finding.code.name(),
        message: &finding.message,
        location: locate(finding.span),
        label: &finding.label,
        related: finding.related.iter().map(|it| Related { message: &it.message, location: locate(it.span) }).collect(),
        help: finding.help.as_deref(),
        fix: finding.fix.iter().map(|edit| Edit { text: &edit.text, location: locate(edit.span) }).collect(),
    })
}
