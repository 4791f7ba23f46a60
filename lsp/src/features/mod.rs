//! The requests, each a function of one snapshot.

mod actions;
mod context;
pub(crate) mod diagnostics;
mod hints;
mod hover;
mod markup;
mod navigation;
mod structure;

pub(crate) use context::{Context, ProjectContext};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::capabilities::{Client, FIX_ALL};
use crate::transport::{Answer, Reply, parse, to_json};
use crate::workers::Pool;

pub(crate) const EXECUTE_COMMAND: &str = "workspace/executeCommand";

pub(crate) type Handler = Box<dyn FnOnce(&Context, Value) -> Answer + Send>;

/// The function that answers `method`, and where it runs.
pub(crate) fn route(method: &str, client: &Client) -> Option<(Pool, Handler)> {
    let pool_for = |defers_edits| if defers_edits { Pool::Quick } else { Pool::Solver };
    Some(match method {
        "textDocument/inlayHint" => {
            (pool_for(client.resolves_hint_edits), Box::new(|context, params| hints::list(context, parse(params)?)))
        }
        "inlayHint/resolve" => (Pool::Solver, typed(hints::resolve)),
        "textDocument/codeAction" => (pool_for(actions::edits_are_deferred(client)), typed(actions::list)),
        "codeAction/resolve" => (Pool::Solver, typed(actions::resolve)),
        EXECUTE_COMMAND => (Pool::Solver, typed(actions::execute)),
        "textDocument/hover" => (Pool::Quick, typed(hover::hover)),
        "textDocument/definition" => (Pool::Quick, typed(navigation::definition)),
        "textDocument/references" => (Pool::Quick, typed(navigation::references)),
        "textDocument/documentHighlight" => (Pool::Quick, typed(navigation::highlights)),
        "textDocument/prepareRename" => (Pool::Quick, typed(navigation::prepare_rename)),
        "textDocument/rename" => (Pool::Quick, typed(navigation::rename)),
        "textDocument/completion" => (Pool::Quick, typed(navigation::completion)),
        "textDocument/documentSymbol" => (Pool::Quick, typed(structure::symbols)),
        "textDocument/semanticTokens/full" => (Pool::Quick, typed(structure::all_tokens)),
        "textDocument/semanticTokens/range" => (Pool::Quick, typed(structure::tokens_in_range)),
        "textDocument/formatting" => (Pool::Quick, typed(structure::formatting)),
        _ => return None,
    })
}

/// What a request about a file of a project has to wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Nothing,
    /// The file's hints, with a short timeout.
    HintsSoon,
    /// The file's hints, however long they take.
    Hints,
    /// A new run on the project.
    Proof,
}

/// `None` for a request that doesn't concern copies, which is left to the language's own server.
pub(crate) fn need_in_project(method: &str, params: &Value, client: &Client) -> Option<Need> {
    let mut kinds = params["context"]["only"].as_array().into_iter().flatten().filter_map(Value::as_str);
    Some(match method {
        "inlayHint/resolve" => Need::Nothing,
        "codeAction/resolve" | EXECUTE_COMMAND => Need::Proof,
        "textDocument/codeAction" if !actions::edits_are_deferred_in_project(client) => Need::Proof,
        "textDocument/codeAction" if kinds.any(|kind| actions::is_under(FIX_ALL, kind)) => Need::Hints,
        // A client that can't be told to ask again gets one answer.
        "textDocument/inlayHint" | "textDocument/hover" | "textDocument/codeAction" => {
            if client.refreshes_hints {
                Need::HintsSoon
            } else {
                Need::Hints
            }
        }
        _ => return None,
    })
}

fn typed<P: DeserializeOwned + 'static, R: Serialize + 'static>(handler: fn(&Context, P) -> Reply<R>) -> Handler {
    Box::new(move |context, params| to_json(&handler(context, parse(params)?)?))
}
