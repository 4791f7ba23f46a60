//! The requests, each a function of one snapshot.

mod actions;
pub(crate) mod diagnostics;
mod hints;
mod hover;
mod navigation;
mod structure;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lsp_server::{ErrorCode, ResponseError};
use lsp_types::{
    DocumentChange, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextDocumentIdentifier, Uri,
    WorkspaceEdit,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sysm_calculus::Edit;

pub(crate) use actions::{APPLY_COMMAND, FIX_ALL};
pub(crate) use structure::{TOKEN_MODIFIERS, TOKEN_TYPES};

use crate::capabilities::Client;
use crate::settings::Settings;
use crate::snapshot::Snapshot;
use crate::transport::{Answer, error, to_json};
use crate::workers::Lane;

pub(crate) const EXECUTE_COMMAND: &str = "workspace/executeCommand";

type Reply<T> = Result<T, ResponseError>;
type Handler = Box<dyn FnOnce(&Context, Value) -> Answer + Send>;

/// The function that answers `method`, and where it runs.
pub(crate) fn route(method: &str, client: &Client) -> Option<(Lane, Handler)> {
    let proves_unless = |is_put_off| if is_put_off { Lane::Quick } else { Lane::Solver };
    Some(match method {
        "textDocument/inlayHint" => (proves_unless(client.resolves_hint_edits), typed(hints::list)),
        "inlayHint/resolve" => (Lane::Solver, typed(hints::resolve)),
        "textDocument/codeAction" => (proves_unless(actions::are_put_off(client)), typed(actions::list)),
        "codeAction/resolve" => (Lane::Solver, typed(actions::resolve)),
        EXECUTE_COMMAND => (Lane::Solver, typed(actions::execute)),
        "textDocument/hover" => (Lane::Quick, typed(hover::hover)),
        "textDocument/definition" => (Lane::Quick, typed(navigation::definition)),
        "textDocument/references" => (Lane::Quick, typed(navigation::references)),
        "textDocument/documentHighlight" => (Lane::Quick, typed(navigation::highlights)),
        "textDocument/prepareRename" => (Lane::Quick, typed(navigation::prepare_rename)),
        "textDocument/rename" => (Lane::Quick, typed(navigation::rename)),
        "textDocument/completion" => (Lane::Quick, typed(navigation::completion)),
        "textDocument/documentSymbol" => (Lane::Quick, typed(structure::symbols)),
        "textDocument/semanticTokens/full" => (Lane::Quick, typed(structure::all_tokens)),
        "textDocument/semanticTokens/range" => (Lane::Quick, typed(structure::tokens_in_range)),
        "textDocument/formatting" => (Lane::Quick, typed(structure::formatting)),
        _ => return None,
    })
}

/// C++ gets only what concerns bids, and leaves the rest to clangd. Its analysis is slow, so it keeps off the quick lane.
pub(crate) fn for_cpp(method: &str, handler: Handler) -> (Lane, Handler) {
    let is_about_bids =
        ["inlayHint", "codeAction", "hover", EXECUTE_COMMAND].iter().any(|feature| method.contains(feature));
    if is_about_bids { (Lane::Solver, handler) } else { (Lane::Quick, Box::new(|_, _| Ok("null".into()))) }
}

fn typed<P: DeserializeOwned + 'static, R: Serialize + 'static>(handler: fn(&Context, P) -> Reply<R>) -> Handler {
    Box::new(move |context, params| to_json(&handler(context, parse(params)?)?))
}

fn parse<T: DeserializeOwned>(params: Value) -> Reply<T> {
    serde_json::from_value(params).map_err(|reason| error(ErrorCode::InvalidParams, reason))
}

fn refused(reason: String) -> ResponseError {
    error(ErrorCode::RequestFailed, reason)
}

pub(crate) fn cancelled() -> ResponseError {
    error(ErrorCode::RequestCanceled, "the request was cancelled")
}

pub(crate) fn outdated() -> ResponseError {
    error(ErrorCode::ContentModified, "the document has changed")
}

/// What a client hands back to have an edit worked out later.
#[derive(Serialize, Deserialize)]
struct Ticket<T> {
    uri: Uri,
    revision: u64,
    subject: T,
}

/// All that a request may look at.
pub(crate) struct Context {
    snapshot: Arc<Snapshot>,
    client: Client,
    settings: Settings,
    abandoned: Arc<AtomicBool>,
}

impl Context {
    pub fn new(snapshot: Arc<Snapshot>, client: Client, settings: Settings, abandoned: Arc<AtomicBool>) -> Self {
        Context { snapshot, client, settings, abandoned }
    }

    /// Fails once nobody waits for the answer. Long loops ask between proofs.
    pub fn check_wanted(&self) -> Reply<()> {
        if self.abandoned.load(Ordering::Relaxed) { Err(cancelled()) } else { Ok(()) }
    }

    fn ticket<T>(&self, subject: T) -> Ticket<T> {
        Ticket { uri: self.snapshot.uri.clone(), revision: self.snapshot.revision, subject }
    }

    fn redeem<T: DeserializeOwned>(&self, ticket: Option<Value>) -> Reply<T> {
        let ticket: Ticket<T> = parse(ticket.unwrap_or_default())?;
        if ticket.revision == self.snapshot.revision { Ok(ticket.subject) } else { Err(outdated()) }
    }

    fn workspace_edit(&self, edits: Vec<Edit>) -> WorkspaceEdit {
        let (uri, edits) = (self.snapshot.uri.clone(), self.snapshot.text.edits(edits));
        if !self.client.versioned_edits {
            return WorkspaceEdit { changes: Some(HashMap::from([(uri, edits)])), ..WorkspaceEdit::default() };
        }
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: Some(self.snapshot.version),
            text_document_identifier: TextDocumentIdentifier { uri },
        };
        let edits = edits.into_iter().map(lsp_types::Edit::TextEdit).collect();
        let change = DocumentChange::TextDocumentEdit(TextDocumentEdit { text_document, edits });
        WorkspaceEdit { document_changes: Some(vec![change]), ..WorkspaceEdit::default() }
    }

    /// The site whose name starts at `start`.
    fn site(&self, start: u32) -> Reply<sysm_driver::editor::Site> {
        let mut near = self.snapshot.bids().sites(sysm_calculus::Span::at(start)).into_iter();
        near.find(|site| site.span.start == start)
            .ok_or_else(|| error(ErrorCode::InvalidParams, "there is no site there"))
    }
}
