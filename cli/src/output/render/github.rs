//! The `github` format: workflow commands that GitHub Actions shows as annotations.

use sysm_base::{Diagnostic, Severity};

use super::file::ShownFile;
use crate::console::printable;

pub(super) fn annotation(file: &ShownFile, finding: &Diagnostic) -> String {
    let command = match finding.code.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "notice",
    };
    let (start, end) = (file.source.position(finding.span.start), file.source.position(finding.span.end));
    let mut properties = format!("file={},line={},endLine={}", property(&file.name), start.line, end.line);
    // An annotation may have columns only within one line.
    if start.line == end.line {
        properties += &format!(",col={},endColumn={}", start.column, end.column);
    }
    let mut message = finding.message.clone();
    for label in &finding.related {
        message += &format!("\nline {}: {}", file.source.line(label.span.start), label.message);
    }
    if let Some(help) = &finding.help {
        message += &format!("\nhelp: {help}");
    }
    format!("::{command} {properties},title=sysm ({})::{}\n", finding.code.name(), data(&message))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
