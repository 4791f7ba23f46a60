//! One version of an open document. It never changes. The first worker that needs it parses it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use lsp_types::{Location, Uri};
use sysm_base::Span;
use sysm_base::host::editor::{LoneDocument, Parser};

use crate::text::Text;

#[derive(Clone)]
pub(crate) struct Language {
    /// An index into the hosts.
    pub host: usize,
    pub path: PathBuf,
    /// `None` where files are analysed with their projects.
    pub parser: Option<Parser>,
}

pub(crate) fn path_of(uri: &str) -> Option<PathBuf> {
    url::Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

pub(crate) struct Snapshot {
    pub uri: Uri,
    /// The client's number for this version.
    pub version: i32,
    /// The server's, which doesn't repeat when a document is opened again.
    pub revision: u64,
    pub text: Text,
    pub language: Language,
    document: OnceLock<Box<dyn LoneDocument>>,
    /// The last version that was parsed. Its tree is taken over, unless a worker still reads it.
    earlier: Mutex<Option<Arc<Snapshot>>>,
}

impl Snapshot {
    pub fn new(uri: Uri, version: i32, revision: u64, text: Text, language: Language) -> Self {
        Snapshot { uri, version, revision, text, language, document: OnceLock::new(), earlier: Mutex::default() }
    }

    /// Makes this the version after `previous`.
    pub fn after(self, previous: Arc<Snapshot>) -> Self {
        let earlier = if previous.document.get().is_some() { Some(previous) } else { previous.take_earlier() };
        Snapshot { earlier: Mutex::new(earlier), ..self }
    }

    fn take_earlier(&self) -> Option<Arc<Snapshot>> {
        self.earlier.lock().ok()?.take()
    }

    /// `None` where files are analysed with their projects.
    pub fn document(&self) -> Option<&dyn LoneDocument> {
        let (Language { host, path, parser }, text) = (&self.language, self.text.as_str());
        let parser = (*parser)?;
        Some(&**self.document.get_or_init(|| {
            let earlier = self.take_earlier().and_then(Arc::into_inner).filter(|it| it.language.host == *host);
            match earlier.and_then(|earlier| earlier.document.into_inner()) {
                Some(earlier) => earlier.revised(text),
                None => parser(path, text),
            }
        }))
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.text.range(span) }
    }
}
