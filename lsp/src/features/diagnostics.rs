//! Findings as the protocol's diagnostics.

use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, PublishDiagnosticsParams,
};
use sysm_calculus::{Diagnostic as Finding, Label, Severity};

use crate::capabilities::Client;
use crate::snapshot::Snapshot;

pub(crate) fn all(snapshot: &Snapshot, client: &Client) -> PublishDiagnosticsParams {
    let diagnostics = snapshot.bids().findings().iter().map(|finding| one(snapshot, client, finding)).collect();
    PublishDiagnosticsParams { uri: snapshot.uri.clone(), version: Some(snapshot.version), diagnostics }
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
