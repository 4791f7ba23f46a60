//! Findings as the protocol's diagnostics.

use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, PublishDiagnosticsParams, Range,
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
    Some(plain(snapshot.text.range(notice.span?), severity, code, notice.message.clone()))
}

fn plain(range: Range, severity: DiagnosticSeverity, code: &str, message: String) -> Diagnostic {
    let (code, source) = (Some(Code::String(code.into())), Some("sysm".into()));
    Diagnostic {
        range,
        severity: Some(severity),
        code,
        source,
        message: Message::String(message),
        ..Default::default()
    }
}

pub(super) fn one(snapshot: &Snapshot, client: &Client, finding: &Finding) -> Diagnostic {
    let related = |label: &Label| DiagnosticRelatedInformation {
        location: snapshot.location(label.span),
        message: label.message.clone(),
    };
    let severity = match finding.code.severity() {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Hint => DiagnosticSeverity::Hint,
        Severity::Advice => DiagnosticSeverity::Information,
    };
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    Diagnostic {
        related_information: (client.related_information && !finding.related.is_empty())
            .then(|| finding.related.iter().map(related).collect()),
        ..plain(snapshot.text.range(finding.span), severity, finding.code.name(), finding.message.clone() + &help)
    }
}
