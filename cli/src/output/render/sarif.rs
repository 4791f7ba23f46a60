//! The `sarif` format: a SARIF 2.1.0 log with one run, written in pieces so that results can stream.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sysm_base::{AnyError, Code, Diagnostic, Severity, Source, Span};
use sysm_workspace::{fingerprint, on_new_line, read};

use super::file::{Fingerprints, ShownFile};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

pub(super) fn fingerprints(source: &Source, findings: &[Diagnostic]) -> Fingerprints {
    let mut seen = FxHashMap::<String, usize>::default();
    let number = |finding: &Diagnostic| {
        let hash = fingerprint::of(source, finding);
        let count = seen.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        ((finding.span, finding.code), format!("{hash}:{count}"))
    };
    findings.iter().map(number).collect()
}

/// Everything before the first result.
pub(super) fn opening() -> String {
    let rule = |&code: &Code| {
        let (consequence, advice) = guidance(code);
        json!({
            "id": code.name(),
            "shortDescription": {"text": code.summary()},
            "fullDescription": {"text": format!("{} {}", code.summary(), consequence)},
            "help": {"text": advice},
            "defaultConfiguration": {"level": level(code)},
        })
    };
    let rules: Vec<Value> = Code::ALL.iter().map(rule).collect();
    let tool = json!({"driver": {"name": "sysm", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let positions = r#""columnKind":"unicodeCodePoints","newlineSequences":["\r\n","\n","\r"]"#;
    format!(r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{tool},{positions},"results":["#)
}

/// Why a kind of finding matters, and what to do about it.
fn guidance(code: Code) -> (&'static str, &'static str) {
    match code {
        Code::UseAfterMove => (
            "On some path, the use finds an empty or unspecified value.",
            "Copy the value instead of moving it, or assign it again before the use. `// sysm: allow` silences a line.",
        ),
        Code::LastCopy => (
            "Nothing uses the source afterwards, so a move does the same and allocates nothing.",
            "Run `sysm infer --write`, or apply the fix. `// sysm: keep` keeps a line's copies.",
        ),
        Code::NeedlessCopy => (
            "Neither it nor its source changes while it is in use, so a reference does the same and allocates nothing.",
            "Run `sysm infer --refs --write`, or apply the fix. `// sysm: keep` keeps a line's copies.",
        ),
        Code::SuppressedMove => (
            "Each move of the class copies all its fields.",
            "Remove the destructor, or declare the move constructor and the move assignment.",
        ),
        Code::ThrowingMove => ("It does so each time that it grows.", "Declare it `noexcept` if it can't throw."),
        Code::CopyingMove => (
            "Its argument is const, or its class has no move operations.",
            "Drop the `const`, or give the class move operations.",
        ),
        Code::ConversionTemporary => (
            "The function only gets to read the copy.",
            "Pass an object of the parameter's type, or add an overload for the argument's.",
        ),
        Code::UnchangedField => (
            "Each object has its own copy of a value that all could share.",
            "Hold a pointer to const, or a `std::shared_ptr` to const.",
        ),
        Code::BoxedCopy => ("The original outlives the call.", "Return a pointer to const."),
        Code::CopyingGetter => ("The field could be moved instead.", "Add an overload of the getter for rvalues."),
        Code::ExactReserve => {
            ("Filling the vector takes quadratic time.", "Remove the `reserve`, or reserve the total before the loop.")
        }
        Code::ExtraMove => (
            "Each call pays for one more move and one more destructor.",
            "Overload the function for `const&` and `&&`.",
        ),
        Code::NeedlessTemporary => ("It only passes a value on, or has no effect.", "Run `sysm simplify --write`."),
        Code::Unproved => {
            ("The solver didn't confirm what the analysis proposed.", "Nothing needs changing in the code.")
        }
        Code::Unsupplied => ("On some path it has no value there.", "Assign it on every path before the use."),
        Code::ClosureMarket => (
            "The next call would find a captured value missing.",
            "Copy the captured value, or assign it again before returning.",
        ),
        Code::StaleAlias => (
            "It would no longer give the value that it was made from.",
            "Make a copy instead, or use the alias before its owner changes.",
        ),
        Code::AliasMisuse => ("An alias may only be read.", "Make a copy, and use that."),
        _ if code.prevents_analysis() => {
            ("The file can't be analysed in full until it is mended.", "Change the text as the message says.")
        }
        _ => ("The program stops there.", "Change the program as the message says."),
    }
}

/// What the log says of a file that couldn't be analysed.
pub(super) fn notification(path: &Path, error: &AnyError) -> Value {
    let location = json!({"physicalLocation": {"artifactLocation": artifact(path)}});
    json!({"level": "error", "message": message(&error.to_string()), "locations": [location]})
}

/// Everything after the last result.
pub(super) fn closing(notifications: &[Value]) -> String {
    let invocation =
        json!({"executionSuccessful": notifications.is_empty(), "toolExecutionNotifications": notifications});
    format!("\n],\"invocations\":[{}]}}]}}\n", on_new_line(&invocation))
}

pub(super) fn result(file: &ShownFile, finding: &Diagnostic) -> String {
    let artifact = artifact(file.path);
    let physical = |span| json!({"artifactLocation": artifact, "region": region(file.source, span)});
    let mut result = json!({
        "ruleId": finding.code.name(),
        "ruleIndex": Code::ALL.iter().position(|&code| code == finding.code),
        "level": level(finding.code),
        "message": message(&finding.message),
        "locations": [{"physicalLocation": physical(finding.span)}],
        "partialFingerprints": {"primaryLocationLineHash": file.fingerprints.get(&(finding.span, finding.code))},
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
    let path = if read::is_stdin(path) { Path::new("stdin") } else { path.strip_prefix(".").unwrap_or(path) };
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
