//! Loads libclang at run time, and parses a translation unit with it.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ffi::{CString, c_uint, c_void};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::SystemTime;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;

use super::contents::forget_files;
use super::handles::{Cursor, File, FileIdentity, Location, string};
use super::library_names::LibraryNames;

/// What this crate assumes of libclang's tree was checked against this version.
const OLDEST_VERSION: u32 = 19;

/// Parts of clang's diagnostics for a flag that it ignores.
const FOREIGN_FLAG: &[&str] = &["unknown argument", "unsupported option", "unsupported argument"];

/// A libclang that is loaded.
pub(crate) struct Library {
    pub path: PathBuf,
    major: u32,
}

impl Library {
    /// The folder with `include/stddef.h` and the other built-in headers. libclang doesn't find it by itself, unless
    /// its packager has seen to that. Those of an older clang will do.
    pub fn resource_folder(&self) -> Option<PathBuf> {
        let own = [self.path.canonicalize().unwrap_or_default(), self.path.clone()];
        let candidates = |major: u32| {
            let beside = own.iter().map(move |library| library.with_file_name(format!("clang/{major}")));
            beside.chain(
                [format!("/usr/lib/llvm-{major}/lib/clang/{major}"), format!("/usr/lib/clang/{major}")]
                    .map(PathBuf::from),
            )
        };
        (OLDEST_VERSION..=self.major)
            .rev()
            .flat_map(candidates)
            .find(|folder| folder.join("include/stddef.h").is_file())
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "C++ needs libclang {OLDEST_VERSION} or later: install libclang-{OLDEST_VERSION}-dev (apt) or llvm (Homebrew), \
     or set LIBCLANG_PATH to its folder{}",
    found.as_ref().map(|version| format!(" (found {version})")).unwrap_or_default()
)]
pub struct MissingLibclang {
    found: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("a path or flag has a NUL in it")]
    Nul,
    #[error("libclang couldn't be started")]
    NotStarted,
    #[error("libclang crashed on it")]
    Crashed,
    #[error("libclang couldn't read it with these flags")]
    Refused,
}

/// Loads libclang for this thread.
pub(crate) fn load() -> Result<Library, MissingLibclang> {
    if !is_loaded() {
        clang_sys::load().map_err(|_| MissingLibclang { found: None })?;
    }
    // SAFETY: every libclang has this function, which takes nothing.
    let version = string(unsafe { clang_getClangVersion() });
    let major = version.split("version ").nth(1).and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    let found = get_library().zip(major.filter(|&major| major >= OLDEST_VERSION));
    found
        .map(|(library, major)| Library { path: library.path().into(), major })
        .ok_or(MissingLibclang { found: Some(version) })
}

/// A compiler's error or warning.
#[derive(Clone)]
pub(crate) struct ClangDiagnostic {
    pub at: Option<Location>,
    /// The places of its notes, such as the call that instantiated the template that it is in.
    pub notes: Vec<Location>,
    pub text: String,
    pub is_error: bool,
    /// It is about a directive, so the unit might include more than it was seen to.
    pub is_from_preprocessor: bool,
}

impl ClangDiagnostic {
    /// What a warning ends in, such as `[-Wunused-variable]`.
    pub fn option(&self) -> &str {
        self.text.rsplit(' ').next().unwrap_or_default()
    }
}

const WITH_PREAMBLE: CXTranslationUnit_Flags =
    CXTranslationUnit_PrecompiledPreamble | CXTranslationUnit_CreatePreambleOnFirstParse;

/// A parsed translation unit.
pub(crate) struct Unit {
    index: CXIndex,
    raw: CXTranslationUnit,
    files: OnceCell<Vec<File>>,
    narrowed: OnceCell<Narrowed>,
    /// The files that were read from memory.
    unsaved: Vec<FileIdentity>,
    /// A second that began before the parse did.
    started: i64,
}

/// What counts of a unit that was parsed with more besides.
struct Narrowed {
    files: Vec<File>,
    declarations: Vec<CXCursor>,
    /// What the first so many of those offer.
    known: (usize, LibraryNames),
}

fn c_string(bytes: &[u8]) -> Result<CString, ParseError> {
    CString::new(bytes).map_err(|_| ParseError::Nul)
}

/// Gives `call` the files as libclang takes them. They are valid until it returns.
fn with_unsaved(
    unsaved: &[(PathBuf, Vec<u8>)],
    call: impl FnOnce(*mut CXUnsavedFile, c_uint) -> CXErrorCode,
) -> Result<(), ParseError> {
    let names = unsaved.iter().map(|(path, _)| c_string(path.as_os_str().as_encoded_bytes()));
    let names = names.collect::<Result<Vec<_>, _>>()?;
    let in_memory = |(name, (_, bytes)): (&CString, &(PathBuf, Vec<u8>))| CXUnsavedFile {
        Filename: name.as_ptr(),
        Contents: bytes.as_ptr().cast(),
        Length: bytes.len() as _,
    };
    let mut files: Vec<_> = names.iter().zip(unsaved).map(in_memory).collect();
    match call(files.as_mut_ptr(), files.len() as _) {
        CXError_Success => Ok(()),
        CXError_Crashed => Err(ParseError::Crashed),
        _ => Err(ParseError::Refused),
    }
}

/// Asked for local declarations only, libclang lists all that reached the compiler's back end. That includes each
/// instantiated function, even a destructor or one that only a library calls. A preamble in memory leaves no file behind.
fn create_index() -> Result<CXIndex, ParseError> {
    type Create = unsafe extern "C" fn(*const CXIndexOptions) -> CXIndex;
    let flags = CXIndexOptions_ExcludeDeclarationsFromPCH | CXIndexOptions_StorePreamblesInMemory;
    let options = CXIndexOptions { Size: size_of::<CXIndexOptions>() as _, flags, ..CXIndexOptions::default() };
    let create = get_library().and_then(|library| library.functions.clang_createIndexWithOptions);
    // SAFETY: Index.h declares the function as `Create`. clang-sys has it take the options by value.
    let index = create.map(|create| unsafe { std::mem::transmute::<*const (), Create>(create as *const ())(&options) });
    index.filter(|index| !index.is_null()).ok_or(ParseError::NotStarted)
}

impl Unit {
    /// Parses `path`, reading the files in `unsaved` from memory. Call [`load`] first.
    pub fn parse(path: &Path, flags: &[String], unsaved: &[(PathBuf, Vec<u8>)]) -> Result<Unit, ParseError> {
        Unit::parse_with(path, flags, unsaved, CXTranslationUnit_None)
    }

    /// Also precompiles the directives at the top of the file for [`Unit::reparse`].
    pub fn parse_with_preamble(
        path: &Path,
        flags: &[String],
        unsaved: &[(PathBuf, Vec<u8>)],
    ) -> Result<Unit, ParseError> {
        Unit::parse_with(path, flags, unsaved, WITH_PREAMBLE)
    }

    /// Keeps a preamble, and a record of what the preprocessor does.
    pub fn parse_to_share(path: &Path, flags: &[String], unsaved: &[(PathBuf, Vec<u8>)]) -> Result<Unit, ParseError> {
        Unit::parse_with(path, flags, unsaved, WITH_PREAMBLE | CXTranslationUnit_DetailedPreprocessingRecord)
    }

    /// Parses `path` as all that a main file named `stand_in` includes.
    pub fn parse_included(
        stand_in: &Path,
        path: &Path,
        flags: &[String],
        unsaved: &[(PathBuf, Vec<u8>)],
    ) -> Result<Unit, ParseError> {
        let main = (stand_in.into(), format!("#include \"{}\"\n", path.display()).into());
        let unit = Unit::parse(stand_in, flags, &[unsaved, &[main]].concat())?;
        let source = unit.file(path).ok_or(ParseError::Refused)?;
        let others = unit.files().into_iter().skip(1).filter(|&file| file != source);
        unit.narrow([source].into_iter().chain(others).collect(), &unit.declarations(), Default::default());
        Ok(unit)
    }

    /// Parses `path`, but for the bodies of the function templates that it calls.
    pub fn parse_without_instantiating(path: &Path, flags: &[String]) -> Result<Unit, ParseError> {
        Unit::parse_with(path, flags, &[], CXTranslationUnit_Incomplete)
    }

    fn parse_with(
        path: &Path,
        flags: &[String],
        unsaved: &[(PathBuf, Vec<u8>)],
        options: CXTranslationUnit_Flags,
    ) -> Result<Unit, ParseError> {
        let flags = flags.iter().map(|flag| c_string(flag.as_bytes())).collect::<Result<Vec<_>, _>>()?;
        let path = c_string(path.as_os_str().as_encoded_bytes())?;
        let flags = Vec::from_iter(flags.iter().map(|flag| flag.as_ptr()));
        let mut unit = Unit {
            index: create_index()?,
            raw: null_mut(),
            files: OnceCell::new(),
            narrowed: OnceCell::new(),
            unsaved: Vec::new(),
            started: 0,
        };
        unit.begin(unsaved);
        let options = options | CXTranslationUnit_KeepGoing;
        // SAFETY: every pointer outlives the call, and libclang copies what it keeps.
        with_unsaved(unsaved, |files, count| unsafe {
            let (path, flags, flag_count) = (path.as_ptr(), flags.as_ptr(), flags.len() as _);
            clang_parseTranslationUnit2(unit.index, path, flags, flag_count, files, count, options, &mut unit.raw)
        })?;
        Ok(unit)
    }

    /// Parses the same file again. libclang rebuilds the preamble if that has changed.
    pub fn reparse(mut self, unsaved: &[(PathBuf, Vec<u8>)]) -> Result<Unit, ParseError> {
        self.begin(unsaved);
        // SAFETY: nothing borrows the unit, and one that fails is dropped, which is all that it is good for.
        with_unsaved(unsaved, |files, count| unsafe {
            clang_reparseTranslationUnit(self.raw, count, files, CXReparse_None)
        })?;
        Ok(self)
    }

    pub fn root(&self) -> Cursor<'_> {
        Cursor::new(unsafe { clang_getTranslationUnitCursor(self.raw) })
    }

    pub fn diagnostics(&self) -> Vec<ClangDiagnostic> {
        let error = |index| unsafe {
            let diagnostic = clang_getDiagnostic(self.raw, index);
            let severity = clang_getDiagnosticSeverity(diagnostic);
            let notes = clang_getChildDiagnostics(diagnostic);
            let note = |index| Location::new(clang_getDiagnosticLocation(clang_getDiagnosticInSet(notes, index)));
            let error = (severity >= CXDiagnostic_Warning).then(|| ClangDiagnostic {
                is_error: severity >= CXDiagnostic_Error,
                at: Location::new(clang_getDiagnosticLocation(diagnostic)),
                notes: (0..clang_getNumDiagnosticsInSet(notes)).filter_map(note).collect(),
                is_from_preprocessor: string(clang_getDiagnosticCategoryText(diagnostic))
                    == "Lexical or Preprocessor Issue",
                text: string(clang_formatDiagnostic(diagnostic, clang_defaultDiagnosticDisplayOptions())),
            });
            clang_disposeDiagnostic(diagnostic);
            error
        };
        let errors = (0..unsafe { clang_getNumDiagnostics(self.raw) }).filter_map(error);
        // Another compiler's flags mean nothing to clang, and don't stop it.
        let is_foreign = |text: &str| FOREIGN_FLAG.iter().any(|message| text.contains(message));
        errors.filter(|error| error.at.is_some() || !is_foreign(&error.text)).collect()
    }

    /// Its top-level declarations, and the functions that were instantiated.
    pub fn declarations(&self) -> Vec<Cursor<'_>> {
        if let Some(Narrowed { declarations, .. }) = self.narrowed.get() {
            return declarations.iter().map(|&raw| Cursor::new(raw)).collect();
        }
        let mut top = self.root().children();
        top.retain(|cursor| !cursor.is_preprocessing());
        top
    }

    /// From now on it has just these files, of which the first counts as the main one, and these declarations.
    /// `known` is what the first so many of them offer.
    pub fn narrow<'u>(&'u self, files: Vec<File>, declarations: &[Cursor<'u>], known: (usize, LibraryNames)) {
        let declarations = declarations.iter().map(|cursor| cursor.raw).collect();
        self.narrowed.get_or_init(|| Narrowed { files, declarations, known });
    }

    pub fn library_names(&self) -> LibraryNames {
        let (count, mut names) = self.narrowed.get().map(|it| it.known.clone()).unwrap_or_default();
        LibraryNames::by_file(&self.declarations()[count..]).values().for_each(|own| names.add(own));
        names
    }

    /// The main file, then every file that it includes.
    pub fn files(&self) -> Vec<File> {
        let list = || {
            let ((main, entries), mut seen) = (self.entries(), FxHashSet::default());
            [main]
                .into_iter()
                .chain(entries.into_iter().map(|(file, _)| file))
                .filter(|&file| seen.insert(file))
                .collect()
        };
        self.narrowed.get().map_or_else(|| self.files.get_or_init(list), |narrowed| &narrowed.files).clone()
    }

    /// The main file, and each time that another was entered, with the `#include` unless a flag did that.
    pub fn entries(&self) -> (File, Vec<(File, Option<Location>)>) {
        type Entries = Vec<(File, Option<Location>, bool)>;
        extern "C" fn collect(file: CXFile, stack: *mut CXSourceLocation, depth: c_uint, entries: CXClientData) {
            // SAFETY: `entries` is the vector below, which outlives the visit, and `stack` has `depth` places.
            unsafe {
                let from = if depth > 0 { Location::new(*stack) } else { None };
                let is_from_system = from.is_some() && clang_Location_isInSystemHeader(*stack) != 0;
                (*entries.cast::<Entries>()).push((File(file), from, is_from_system));
            }
        }
        let (mut entries, mut seen) = (Entries::new(), FxHashSet::default());
        unsafe { clang_getInclusions(self.raw, collect, (&raw mut entries).cast()) };
        let first_entries = entries.iter().filter(|(file, ..)| seen.insert(*file));
        first_entries.filter(|&&(.., is_from_system)| is_from_system).for_each(|(file, ..)| file.note_system());
        let mut entries = Vec::from_iter(entries.into_iter().map(|(file, from, _)| (file, from)));
        let name = string(unsafe { clang_getTranslationUnitSpelling(self.raw) });
        let main = self.file(name.as_ref()).unwrap_or(File(null_mut()));
        entries.retain(|&(file, _)| !file.0.is_null() && file != main);
        (main, entries)
    }

    pub fn file(&self, path: &Path) -> Option<File> {
        let name = c_string(path.as_os_str().as_encoded_bytes()).ok()?;
        Some(File(unsafe { clang_getFile(self.raw, name.as_ptr()) })).filter(|file| !file.0.is_null())
    }

    /// Each `#include` that the preprocessor met in `file`.
    pub fn includes_in(&self, file: File) -> Vec<Cursor<'_>> {
        extern "C" fn collect(found: *mut c_void, directive: CXCursor, _: CXSourceRange) -> CXVisitorResult {
            // SAFETY: `found` is the vector below, which outlives the visit.
            unsafe { &mut *found.cast::<Vec<Cursor<'_>>>() }.push(Cursor::new(directive));
            CXVisit_Continue
        }
        let mut found = Vec::<Cursor<'_>>::new();
        let visitor = CXCursorAndRangeVisitor { context: (&raw mut found).cast(), visit: Some(collect) };
        unsafe { clang_findIncludesInFile(self.raw, file.0, visitor) };
        found
    }

    /// How many parts a false `#if` has left out, and those after the `first` ones.
    pub fn skipped_parts(&self, first: usize) -> (usize, FxHashMap<File, Vec<Span>>) {
        // SAFETY: the list has `count` ranges, and is disposed of once.
        unsafe {
            let list = clang_getAllSkippedRanges(self.raw);
            let part = |index| {
                let range = *(*list).ranges.add(index);
                let (start, end) =
                    Location::new(clang_getRangeStart(range)).zip(Location::new(clang_getRangeEnd(range)))?;
                Some((start.file, Span::new(start.offset, end.offset)))
            };
            let count = (*list).count as usize;
            let mut parts = FxHashMap::<File, Vec<Span>>::default();
            (first..count).filter_map(part).for_each(|(file, span)| parts.entry(file).or_default().push(span));
            clang_disposeSourceRangeList(list);
            (count, parts)
        }
    }

    /// Whether a second `#include` of `file` does nothing.
    pub fn is_guarded(&self, file: File) -> bool {
        unsafe { clang_isFileMultipleIncludeGuarded(self.raw, file.0) != 0 }
    }

    pub fn path(&self, file: File) -> PathBuf {
        file.path()
    }

    pub fn is_system(&self, file: File) -> bool {
        file.is_system(self.raw)
    }

    /// [`Unit::contents`] for a file that is needed only once, which is quicker for a system header.
    pub fn bytes(&self, file: File) -> Cow<'_, [u8]> {
        let is_saved = self.is_system(file) && !self.unsaved.contains(&file.identity());
        is_saved.then(|| file.saved(self.started)).flatten().unwrap_or_else(|| self.contents(file).into())
    }

    /// Notes what is about to be parsed.
    fn begin(&mut self, unsaved: &[(PathBuf, Vec<u8>)]) {
        forget_files();
        (self.files, self.narrowed) = Default::default();
        let identity = |(path, _): &(PathBuf, _)| path.metadata().ok().map(|it| FileIdentity([it.dev(), it.ino()]));
        self.unsaved = unsaved.iter().filter_map(identity).collect();
        // A file's time may lag behind the clock.
        self.started = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |now| now.as_secs() as i64 - 1);
    }

    /// The bytes of `file` as they were parsed.
    pub fn contents(&self, file: File) -> &[u8] {
        // SAFETY: the result borrows the unit.
        unsafe { file.contents(self.raw) }
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        forget_files();
        // SAFETY: nothing borrows the unit any longer, and both calls accept null.
        unsafe {
            clang_disposeTranslationUnit(self.raw);
            clang_disposeIndex(self.index);
        }
    }
}
