//! Findings as the protocol's diagnostics.

use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, PublishDiagnosticsParams,
};
use sysm_base::host::editor::Notice;
use sysm_base::{Diagnostic as Finding, Label, Severity};

use crate::capabilities::Client;
use crate::snapshot::Snapshot;

pub(crate) const PUBLISH: &str = "textDocument/publishDiagnostics";

/// The `findings`, after the `notices` that have a place in the text.
pub(crate) fn all(
    snapshot: &Snapshot,
    client: &Client,
    findings: &[Finding],
    notices: &[Notice],
) -> PublishDiagnosticsParams {
    let mut diagnostics = Vec::from_iter(notices.iter().filter_map(|notice| of_notice(snapshot, notice)));
    diagnostics.extend(findings.iter().map(|finding| one(snapshot, client, finding)));
    PublishDiagnosticsParams { uri: snapshot.uri.clone(), version: Some(snapshot.version), diagnostics }
}

fn of_notice(snapshot: &Snapshot, notice: &Notice) -> Option<Diagnostic> {
    let (severity, code) = if notice.is_blocking {
        (DiagnosticSeverity::Warning, "not-analysed")
    } else {
        (DiagnosticSeverity::Information, "partly-analysed")
    };
    Some(Diagnostic {
        range: snapshot.text.range(notice.span?),
        severity: Some(severity),
        code: Some(Code::String(code.into())),
        source: Some("sysm".into()),
        message: Message::String(notice.message.clone()),
        ..Diagnostic::default()
    })
}

pub(super) fn one(snapshot: &Snapshot, client: &Client, finding: &Finding) -> Diagnostic {
    let related = |label: &Label| DiagnosticRelatedInformation {
        location: snapshot.location(label.span),
        message: label.message.clone(),
    };
    Diagnostic {
        range: snapshot.text.range(finding.span),
        severity: Some(match finding.code.severity() {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Hint => DiagnosticSeverity::Hint,
            Severity::Advice => DiagnosticSeverity::Information,
            _ => DiagnosticSeverity::Warning,
        }),
        code: Some(Code::String(finding.code.name().into())),
        source: Some("sysm".into()),
        message: Message::String(match &finding.help {
            Some(help) => format!("{}\nhelp: {help}", finding.message),
            None => finding.message.clone(),
        }),
        related_information: (client.related_information && !finding.related.is_empty())
            .then(|| finding.related.iter().map(related).collect()),
        ..Diagnostic::default()
    }
}
