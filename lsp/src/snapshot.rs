//! One version of an open document. It never changes, and is analysed by the first worker that needs it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use lsp_types::{Location, Uri};
use sysm_calculus::Span;
use sysm_driver::cpp::Worker;
use sysm_driver::editor::{Bids, CppDocument, Document};

use crate::text::Text;

/// Starts the processes that read C++. libclang is looked for only once a C++ file is opened.
pub(crate) struct CppReader {
    pub argument: Option<String>,
    pub worker: OnceLock<Result<Worker, String>>,
}

impl CppReader {
    fn worker(&self) -> Result<&Worker, &str> {
        let find = || Worker::of_this_program(self.argument.as_ref().ok_or("this server wasn't set up to read C++")?);
        self.worker.get_or_init(find).as_ref().map_err(String::as_str)
    }
}

#[derive(Clone)]
pub(crate) enum Language {
    SystemM,
    Cpp(PathBuf, Arc<CppReader>),
}

impl Language {
    pub fn of(uri: &Uri, language_id: &str, reader: &Arc<CppReader>) -> Self {
        let on_disk = url::Url::parse(&uri.0).ok().and_then(|url| url.to_file_path().ok());
        let is_named_so =
            on_disk.as_ref().is_some_and(|path| sysm_driver::cpp::is_source(path) || sysm_driver::cpp::is_header(path));
        match language_id {
            "cpp" => {}
            "sysm" => return Language::SystemM,
            _ if is_named_so => {}
            _ => return Language::SystemM,
        }
        Language::Cpp(on_disk.unwrap_or_else(|| std::env::temp_dir().join("untitled.cpp")), reader.clone())
    }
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
    cpp: OnceLock<CppDocument>,
}

impl Snapshot {
    pub fn new(uri: Uri, version: i32, revision: u64, text: Text, language: Language) -> Self {
        Snapshot { uri, version, revision, text, language, document: OnceLock::new(), cpp: OnceLock::new() }
    }

    /// All that hints, diagnostics, hover on a site and code actions know of a language.
    pub fn bids(&self) -> &dyn Bids {
        let Language::Cpp(path, reader) = &self.language else { return self.system_m() };
        self.cpp.get_or_init(|| CppDocument::new(reader.worker(), path, self.text.as_str()))
    }

    /// For the features that need System M's syntax.
    pub fn system_m(&self) -> &Document {
        self.document.get_or_init(|| Document::new(if self.is_cpp() { "" } else { self.text.as_str() }))
    }

    pub fn is_cpp(&self) -> bool {
        matches!(self.language, Language::Cpp(..))
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.text.range(span) }
    }
}
