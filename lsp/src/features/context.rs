//! The state that a request can read, and the conversion of sysm's edits to the protocol's.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lsp_types::{
    DocumentChange, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextDocumentIdentifier, TextEdit, Uri,
    WorkspaceEdit,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sysm_base::host::bids::{BidSite, Bids, Change, FileEdits};
use sysm_base::host::editor::ProjectDocument;
use sysm_base::host::navigation::Navigation;
use sysm_base::{AnyError, Diagnostic, Edit, Span};

use crate::capabilities::Client;
use crate::settings::ClientSettings;
use crate::snapshot::Snapshot;
use crate::text::Text;
use crate::transport::{Reply, cancelled, outdated, parse, refused};

/// The `data` of a hint or an action, which the client sends back to have its edit resolved.
#[derive(Serialize, Deserialize)]
pub(super) struct ResolveData<T> {
    uri: Uri,
    revision: u64,
    subject: T,
}

pub(crate) struct Context {
    pub snapshot: Arc<Snapshot>,
    pub client: Client,
    pub settings: ClientSettings,
    pub abandoned: Arc<AtomicBool>,
    pub project: Option<ProjectContext>,
}

/// What a request about a file of a project has besides.
pub(crate) struct ProjectContext {
    /// `None` if the request has run out of patience.
    pub document: Option<Arc<dyn ProjectDocument>>,
    /// The open files of all projects, with their canonical paths.
    pub open: Vec<(PathBuf, Arc<Snapshot>)>,
}

struct NoBids;

impl Bids for NoBids {
    fn findings(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    fn sites(&self, _: Span) -> Vec<BidSite> {
        Vec::new()
    }

    fn edits(&self, _: &BidSite, _: Change) -> Result<Vec<Edit>, AnyError> {
        Ok(Vec::new())
    }
}

impl Context {
    pub(super) fn bids(&self) -> &dyn Bids {
        match (self.snapshot.document(), self.project.as_ref().and_then(|project| project.document.as_deref())) {
            (Some(alone), _) => alone,
            (_, Some(in_project)) => in_project,
            (None, None) => &NoBids,
        }
    }

    pub(super) fn navigation(&self) -> Reply<&dyn Navigation> {
        self.bids().navigation().ok_or_else(|| refused("this language has no navigation"))
    }

    /// Fails once the request is cancelled or outdated. Long loops call it between proofs.
    pub fn check_cancelled(&self) -> Reply<()> {
        if self.abandoned.load(Ordering::Relaxed) { Err(cancelled()) } else { Ok(()) }
    }

    pub(super) fn resolve_data<T>(&self, subject: T) -> ResolveData<T> {
        ResolveData { uri: self.snapshot.uri.clone(), revision: self.snapshot.revision, subject }
    }

    pub(super) fn parse_resolve_data<T: DeserializeOwned>(&self, resolve_data: Option<Value>) -> Reply<T> {
        let resolve_data: ResolveData<T> = parse(resolve_data.unwrap_or_default())?;
        if resolve_data.revision == self.snapshot.revision { Ok(resolve_data.subject) } else { Err(outdated()) }
    }

    /// The site whose name starts at `start`.
    pub(super) fn site(&self, start: u32) -> Reply<BidSite> {
        let mut near = self.bids().sites(Span::at(start)).into_iter();
        near.find(|site| site.span.start == start).ok_or_else(|| refused("there is no copy there any longer"))
    }

    pub(super) fn workspace_edit(&self, edits: Vec<Edit>) -> WorkspaceEdit {
        self.assemble(vec![in_snapshot(&self.snapshot, edits)])
    }

    pub(super) fn edit_of_files(&self, files: Vec<FileEdits>) -> Reply<WorkspaceEdit> {
        let convert = |file: FileEdits| {
            let (path, text, edits) = match file {
                FileEdits::Own(edits) => return Ok(in_snapshot(&self.snapshot, edits)),
                FileEdits::Other { path, text, edits } => (path, text, edits),
            };
            if let Some((_, snapshot)) =
                self.project.iter().flat_map(|project| &project.open).find(|(own, _)| *own == path)
            {
                return Ok(in_snapshot(snapshot, edits));
            }
            let uri =
                url::Url::from_file_path(&path).map_err(|()| refused(format!("{} has no URI", path.display())))?;
            Ok((Uri(uri.into()), None, in_closed_file(&text, edits, &self.client)))
        };
        Ok(self.assemble(files.into_iter().map(convert).collect::<Reply<_>>()?))
    }

    fn assemble(&self, files: Vec<Converted>) -> WorkspaceEdit {
        if !self.client.versioned_edits {
            let changes = files.into_iter().map(|(uri, _, edits)| (uri, edits)).collect();
            return WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() };
        }
        let change = |(uri, version, edits): Converted| {
            let text_document = OptionalVersionedTextDocumentIdentifier {
                version,
                text_document_identifier: TextDocumentIdentifier { uri },
            };
            let edits = edits.into_iter().map(lsp_types::Edit::TextEdit).collect();
            DocumentChange::TextDocumentEdit(TextDocumentEdit { text_document, edits })
        };
        WorkspaceEdit { document_changes: Some(files.into_iter().map(change).collect()), ..WorkspaceEdit::default() }
    }
}

/// One file's edits, with its version if it is open.
type Converted = (Uri, Option<i32>, Vec<TextEdit>);

fn in_snapshot(snapshot: &Snapshot, edits: Vec<Edit>) -> Converted {
    (snapshot.uri.clone(), Some(snapshot.version), snapshot.text.edits(edits))
}

/// An editor drops a file's byte-order mark when it opens it, so positions must not count that.
fn in_closed_file(text: &str, mut edits: Vec<Edit>, client: &Client) -> Vec<TextEdit> {
    let bare = text.strip_prefix(sysm_base::BYTE_ORDER_MARK).unwrap_or(text);
    let mark = (text.len() - bare.len()) as u32;
    for edit in &mut edits {
        edit.span = Span::new(edit.span.start.saturating_sub(mark), edit.span.end.saturating_sub(mark));
    }
    Text::new(bare.into(), client.encoding).edits(edits)
}
