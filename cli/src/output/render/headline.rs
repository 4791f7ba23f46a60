//! The first line of a finding, which the `full` and `concise` formats share.

use anstyle::{AnsiColor, Style};
use sysm_base::{Diagnostic, Severity};

use crate::console::{Palette, printable};

pub(super) fn severity_style(finding: &Diagnostic) -> Style {
    let colour = match finding.code.severity() {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        _ => AnsiColor::Green,
    };
    colour.on_default().bold()
}

/// Adds the line `error[code]: message`.
pub(super) fn push_headline(text: &mut String, finding: &Diagnostic, palette: Palette) {
    palette.push(text, severity_style(finding), &[finding.code.severity().name(), "[", finding.code.name(), "]"]);
    *text += ": ";
    palette.push(text, Style::new().bold(), &[&printable(&finding.message)]);
    *text += "\n";
}
