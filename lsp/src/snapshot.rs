//! One version of an open document. It never changes, and is analysed by the first worker that needs it.

use std::sync::OnceLock;

use lsp_types::{Location, Uri};
use sysm_calculus::Span;
use sysm_driver::editor::{Bids, Document};

use crate::text::Text;

pub(crate) struct Snapshot {
    pub uri: Uri,
    /// The client's number for this version.
    pub version: i32,
    /// The server's, which doesn't repeat when a document is opened again.
    pub revision: u64,
    pub text: Text,
    document: OnceLock<Document>,
}

impl Snapshot {
    pub fn new(uri: Uri, version: i32, revision: u64, text: Text) -> Self {
        Snapshot { uri, version, revision, text, document: OnceLock::new() }
    }

    /// All that hints, diagnostics, hover on a site and code actions know of a language.
    pub fn bids(&self) -> &dyn Bids {
        self.system_m()
    }

    /// For the features that need System M's syntax.
    pub fn system_m(&self) -> &Document {
        self.document.get_or_init(|| Document::new(self.text.as_str()))
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.text.range(span) }
    }
}
