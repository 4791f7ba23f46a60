//! The `sarif` format: a SARIF 2.1.0 log with one run, written in pieces so that results can stream.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use sysm_calculus::{Code, Diagnostic, Severity, Source, Span};

use super::File;
use super::json::on_new_line;
use crate::input;
use crate::outcome::Reason;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// Everything before the first result.
pub(super) fn opening() -> String {
    let rule = |&code: &Code| {
        json!({
            "id": code.name(),
            "shortDescription": {"text": code.summary()},
            "defaultConfiguration": {"level": level(code)},
        })
    };
    let rules: Vec<Value> = Code::ALL.iter().map(rule).collect();
    let tool = json!({"driver": {"name": "sysm", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let positions = r#""columnKind":"unicodeCodePoints","newlineSequences":["\r\n","\n","\r"]"#;
    format!(r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{tool},{positions},"results":["#)
}

/// Everything after the last result.
pub(super) fn closing(failures: &[(PathBuf, Reason)]) -> String {
    let notification = |(path, reason): &(PathBuf, Reason)| {
        let location = json!({"physicalLocation": {"artifactLocation": artifact(path)}});
        json!({"level": "error", "message": message(reason), "locations": [location]})
    };
    let notifications: Vec<Value> = failures.iter().map(notification).collect();
    let invocation = json!({"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": notifications});
    format!("\n],\"invocations\":[{}]}}]}}\n", on_new_line(&invocation))
}

pub(super) fn result(file: File, finding: &Diagnostic) -> String {
    let artifact = artifact(file.path);
    let physical = |span| json!({"artifactLocation": artifact, "region": region(file.source, span)});
    let mut result = json!({
        "ruleId": finding.code.name(),
        "ruleIndex": Code::ALL.iter().position(|&code| code == finding.code),
        "level": level(finding.code),
        "message": message(&finding.message),
        "locations": [{"physicalLocation": physical(finding.span)}],
    });
    if !finding.related.is_empty() {
        // The ids keep the locations distinct, as the schema requires.
        let related = finding.related.iter().enumerate().map(
            |(id, label)| json!({"id": id, "physicalLocation": physical(label.span), "message": message(&label.message)}),
        );
        result["relatedLocations"] = related.collect();
    }
    if !finding.fix.is_empty() {
        let replacements = finding.fix.iter().map(
            |edit| json!({"deletedRegion": region(file.source, edit.span), "insertedContent": {"text": edit.text}}),
        );
        result["fixes"] = json!([{
            "description": message(finding.help.as_ref().unwrap_or(&finding.message)),
            "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements.collect::<Value>()}],
        }]);
    }
    on_new_line(&result)
}

fn level(code: Code) -> &'static str {
    match code.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "note",
    }
}

/// In a SARIF message braces mark placeholders, and `[text](target)` is a link.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({"text": text})
}

fn artifact(path: &Path) -> Value {
    let path = if input::is_stdin(path) { Path::new("stdin") } else { path.strip_prefix(".").unwrap_or(path) };
    let scheme = if path.is_absolute() { "file://" } else { "" };
    json!({"uri": format!("{scheme}{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_URI))})
}

fn region(source: &Source, span: Span) -> Value {
    let (start, end) = (source.position(span.start), source.position(span.end));
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_source_is_neither_a_placeholder_nor_a_link() {
        assert_eq!(message("expected `]`, found `{0}`")["text"], "expected `]`, found `{{0}}`");
        assert_eq!(message("found `[a](b)`")["text"], r"found `\[a\](b)`");
    }
}
