//! The open documents, and when their diagnostics are worked out.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lsp_types::{DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri, VersionedTextDocumentIdentifier};
use serde::Deserialize;
use serde_json::json;

use super::state::{Finished, OpenDocument, Server};
use crate::features::diagnostics::{self, PUBLISH};
use crate::snapshot::{Language, Snapshot};
use crate::text::{ContentChange, Text};
use crate::transport::{Answer, to_json};
use crate::workers::{Pool, contain_panic};

/// Diagnostics cover the whole file, so they wait this long after a change and let the visible hints go first.
const DIAGNOSTICS_DELAY: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ChangeParams {
    text_document: VersionedTextDocumentIdentifier,
    content_changes: Vec<ContentChange>,
}

impl Server<'_> {
    pub(super) fn open(&mut self, params: DidOpenTextDocumentParams) -> io::Result<()> {
        let item = params.text_document;
        let serial = self.next_serial();
        let language =
            self.editors.language_of(&item.uri, json!(item.language_id).as_str().unwrap_or_default(), serial);
        self.replace(item.uri, item.version, Text::new(item.text, self.client.encoding), language, Duration::ZERO)
    }

    pub(super) fn change(&mut self, params: ChangeParams) -> io::Result<()> {
        let uri = params.text_document.text_document_identifier.uri;
        let Some(document) = self.documents.get(&uri) else {
            return self.outbox.log_error(&format!("{uri} was changed, but is not open"));
        };
        let text = document.snapshot.text.changed(params.content_changes);
        self.replace(uri, params.text_document.version, text, document.snapshot.language.clone(), DIAGNOSTICS_DELAY)
    }

    pub(super) fn close(&mut self, params: DidCloseTextDocumentParams) -> io::Result<()> {
        let uri = params.text_document.uri;
        self.outdate_requests(&uri)?;
        if let Some(closed) = self.documents.remove(&uri) {
            self.close_in_project(&closed.snapshot)?;
        }
        self.outbox.notify(PUBLISH, &json!({"uri": uri, "diagnostics": []}).to_string())
    }

    fn replace(&mut self, uri: Uri, version: i32, text: Text, language: Language, delay: Duration) -> io::Result<()> {
        self.outdate_requests(&uri)?;
        let mut snapshot = Snapshot::new(uri.clone(), version, self.next_serial(), text, language);
        let mut diagnosing = None;
        if let Some(old) = self.documents.remove(&uri) {
            if old.snapshot.language.host != snapshot.language.host {
                self.close_in_project(&old.snapshot)?;
            }
            (snapshot, diagnosing) = (snapshot.after(old.snapshot), old.diagnosing);
        }
        let snapshot = Arc::new(snapshot);
        let diagnostics_due = snapshot.language.parser.is_some().then(|| Instant::now() + delay);
        self.documents.insert(uri, OpenDocument { snapshot: snapshot.clone(), diagnostics_due, diagnosing });
        self.update_in_project(&snapshot)
    }

    pub(super) fn next_diagnostics(&self) -> Option<Instant> {
        let idle = self.documents.values().filter(|document| document.diagnosing.is_none());
        idle.filter_map(|document| document.diagnostics_due).min()
    }

    pub(super) fn start_diagnostics(&mut self) {
        for document in self.documents.values_mut().filter(|document| document.diagnosing.is_none()) {
            if document.diagnostics_due.take_if(|due| *due <= Instant::now()).is_none() {
                continue;
            }
            document.diagnosing = Some(document.snapshot.revision);
            let (snapshot, client, report) = (document.snapshot.clone(), self.client, self.report.clone());
            self.workers.spawn(Pool::Diagnostics, move || {
                let findings = || snapshot.document().map(|document| document.findings()).unwrap_or_default();
                let params = contain_panic(|| to_json(&diagnostics::all(&snapshot, &client, &findings(), &[])));
                let _ = report.send(Finished::Diagnostics {
                    uri: snapshot.uri.clone(),
                    revision: snapshot.revision,
                    params,
                });
            });
        }
    }

    pub(super) fn publish(&mut self, uri: &Uri, revision: u64, params: Answer) -> io::Result<()> {
        let Some(document) = self.documents.get_mut(uri) else { return Ok(()) };
        document.diagnosing.take_if(|running| *running == revision);
        match params {
            _ if document.snapshot.revision != revision => Ok(()),
            Ok(params) => self.outbox.notify(PUBLISH, &params),
            Err(error) => {
                self.outbox.log_error(&format!("no diagnostics for {uri}: {}", error.message))?;
                self.outbox.notify(PUBLISH, &json!({"uri": uri, "diagnostics": []}).to_string())
            }
        }
    }
}
