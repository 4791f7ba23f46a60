//! Finds and parses the files that a program includes.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashSet;
use sysm_base::{Code, Diagnostic, Source, Span};
use sysm_k3_syntax::tree::{Declaration, DeclarationKind};

use crate::files::{File, Files, is_k3};

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/library");

pub(crate) const PRIMITIVES: &str = "Sysm/Primitives.k3";

const ALWAYS_INCLUDED: &[&str] = &[
    PRIMITIVES,
    "Annotation/Collection.k3",
    "Annotation/Seq.k3",
    "Annotation/Set.k3",
    "Annotation/Map.k3",
    "Annotation/Maps/IntMap.k3",
    "Annotation/Maps/StrMap.k3",
    "Annotation/Maps/SortedMap.k3",
    "Core/Builtins.k3",
];

/// Of all a program's files together.
pub const MAX_PROGRAM_BYTES: u64 = 16 << 20;

#[derive(Debug, thiserror::Error)]
enum IncludeError {
    #[error("can't find `{0}`; name the folder that has it with -I")]
    Missing(String),
    #[error("`{0}` isn't a .k3 file")]
    OtherKind(String),
    #[error("`{0}` could be {1} or {2}; name a narrower folder with -I")]
    Ambiguous(String, PathBuf, PathBuf),
    #[error("can't read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("the program's files are larger than the limit of {} MB", MAX_PROGRAM_BYTES >> 20)]
    TooLarge,
}

#[derive(Default)]
pub(crate) struct Parsed {
    pub files: Files,
    /// Those of an included file come where it is first included.
    pub declarations: Vec<Declaration>,
    pub errors: Vec<Diagnostic>,
}

struct Includer<'a> {
    folders: &'a [PathBuf],
    /// Canonical paths, and the library's relative ones.
    seen: FxHashSet<PathBuf>,
    parsed: Parsed,
    /// The declarations still to be taken, last first.
    rest: Vec<Declaration>,
}

pub(crate) fn parse(path: &Path, text: String, folders: &[PathBuf]) -> Parsed {
    let seen = path.canonicalize().into_iter().collect();
    let mut includer = Includer { folders, seen, parsed: Parsed::default(), rest: Vec::new() };
    let main = includer.add(path.into(), text, false, Span::at(0));
    let library = ALWAYS_INCLUDED.iter().rev().map(|name| includer.include(name, Span::at(0)));
    let refusals = Vec::from_iter(library.chain([main]).filter_map(Result::err));
    refusals.into_iter().for_each(|error| includer.refuse(Span::at(0), error));
    while let Some(declaration) = includer.rest.pop() {
        let name = &declaration.name;
        if declaration.kind != DeclarationKind::Include {
            includer.parsed.declarations.push(declaration);
        } else if let Err(error) = includer.include(&name.text, name.at.span) {
            includer.refuse(name.at.span, error);
        }
    }
    includer.parsed
}

impl Includer<'_> {
    fn refuse(&mut self, span: Span, error: IncludeError) {
        self.parsed.errors.push(Diagnostic::new(Code::Static, span, error.to_string()));
    }

    fn add(&mut self, path: PathBuf, text: String, is_shipped: bool, included_at: Span) -> Result<(), IncludeError> {
        let offset = self.parsed.files.next_offset();
        let fits = is_shipped || u64::from(offset) + text.len() as u64 <= MAX_PROGRAM_BYTES;
        if fits {
            let parsed = sysm_k3_syntax::parse(&text, offset);
            self.rest.extend(parsed.declarations.into_iter().rev());
            self.parsed.errors.extend(parsed.errors);
        }
        self.parsed.files.0.push(File { path, source: Source::new(text), offset, is_shipped, included_at });
        fits.then_some(()).ok_or(IncludeError::TooLarge)
    }

    fn include(&mut self, name: &str, span: Span) -> Result<(), IncludeError> {
        let (files, name) = (&self.parsed.files, name.trim_start_matches("./"));
        let includer = files.of(span);
        let included_at = if files.is_in_main(span) { span } else { includer.included_at };
        if let Some(text) = LIBRARY.get_file(name).and_then(|file| file.contents_utf8()) {
            let is_new = self.seen.insert(name.into());
            return if is_new { self.add(name.into(), text.into(), true, included_at) } else { Ok(()) };
        }
        let path = self.find(name, includer.path.parent())?;
        let unreadable = |error| IncludeError::Unreadable(path.clone(), error);
        if !self.seen.insert(path.canonicalize().map_err(unreadable)?) {
            return Ok(());
        }
        if u64::from(files.next_offset()) + path.metadata().map_err(unreadable)?.len() > MAX_PROGRAM_BYTES {
            return Err(IncludeError::TooLarge);
        }
        let text = std::fs::read_to_string(&path).map_err(unreadable)?;
        self.add(path, text, false, included_at)
    }

    /// Looks beside the includer, then in each folder, and then at any depth within them.
    fn find(&self, name: &str, beside: Option<&Path>) -> Result<PathBuf, IncludeError> {
        if !is_k3(Path::new(name)) {
            return Err(IncludeError::OtherKind(name.into()));
        }
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        if let Some(path) = folders.map(|folder| folder.join(name)).find(|path| path.is_file()) {
            return Ok(path);
        }
        let walk = |folder| ignore::WalkBuilder::new(folder).standard_filters(false).hidden(true).build();
        let all = self.folders.iter().flat_map(walk).flatten().map(ignore::DirEntry::into_path);
        let mut found = all.filter(|path| path.ends_with(name) && path.is_file());
        let first = found.next().ok_or_else(|| IncludeError::Missing(name.into()))?;
        match found.find(|other| other.canonicalize().ok() != first.canonicalize().ok()) {
            Some(second) => Err(IncludeError::Ambiguous(name.into(), first, second)),
            None => Ok(first),
        }
    }
}
