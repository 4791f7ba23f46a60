//! One version of an open document. It never changes. System M is analysed by the first worker that needs it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use lsp_types::{Location, Uri};
use sysm_base::Span;
use sysm_system_m::editor::Document;

use crate::text::Text;

#[derive(Clone)]
pub(crate) enum Language {
    SystemM,
    Cpp(PathBuf),
}

impl Language {
    /// `serial` tells apart the documents that aren't files.
    pub fn of(uri: &Uri, language_id: &str, serial: u64) -> Self {
        let on_disk = path_of(&uri.0);
        let is_named_so =
            on_disk.as_ref().is_some_and(|path| sysm_cpp_extract::is_source(path) || sysm_cpp_extract::is_header(path));
        match language_id {
            "cpp" => {}
            "sysm" => return Language::SystemM,
            _ if is_named_so => {}
            _ => return Language::SystemM,
        }
        Language::Cpp(on_disk.unwrap_or_else(|| format!("/untitled-{serial}.cpp").into()))
    }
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
    document: OnceLock<Document>,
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

    /// Empty for C++.
    pub fn system_m(&self) -> &Document {
        self.document.get_or_init(|| {
            let text = match self.language {
                Language::SystemM => self.text.as_str(),
                Language::Cpp(_) => "",
            };
            match self.take_earlier().and_then(Arc::into_inner).and_then(|earlier| earlier.document.into_inner()) {
                Some(earlier) => earlier.revised(text),
                None => Document::new(text),
            }
        })
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.text.range(span) }
    }
}
