//! libclang's handles for files, places, cursors and types.
//!
//! Cursors and types borrow their translation unit, and libclang's accessors accept any of them, null ones too, but
//! for the few that are guarded. That is what makes each `unsafe` call on them sound.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::ptr::null_mut;

use clang_sys::*;

pub(super) fn string(raw: CXString) -> String {
    // SAFETY: `raw` is fresh from libclang, and is disposed of once, after its text is copied.
    unsafe {
        let text = clang_getCString(raw);
        let text = if text.is_null() { String::new() } else { CStr::from_ptr(text).to_string_lossy().into_owned() };
        clang_disposeString(raw);
        text
    }
}

/// A file of one translation unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct File(pub(super) CXFile);

/// What stands for one file in every translation unit, whatever path it is found by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileIdentity(pub(super) [u64; 2]);

impl File {
    pub fn identity(self) -> FileIdentity {
        let mut id = CXFileUniqueID::default();
        unsafe { clang_getFileUniqueID(self.0, &mut id) };
        // The device and the inode. A time follows them.
        FileIdentity([id.data[0], id.data[1]])
    }

    pub fn path(self) -> PathBuf {
        string(unsafe { clang_getFileName(self.0) }).into()
    }
}

/// A byte of a file. Within a macro's expansion it is where the argument or the macro was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub file: File,
    pub offset: u32,
    pub is_in_macro: bool,
}

type Resolver = unsafe fn(CXSourceLocation, *mut CXFile, *mut u32, *mut u32, *mut u32);

pub(super) fn resolve(location: CXSourceLocation, by: Resolver) -> (File, u32) {
    let (mut file, mut offset) = (null_mut(), 0);
    unsafe { by(location, &mut file, null_mut(), null_mut(), &mut offset) };
    (File(file), offset)
}

impl Location {
    pub(super) fn new(raw: CXSourceLocation) -> Option<Self> {
        let (file, offset) = resolve(raw, clang_getFileLocation);
        let is_in_macro = resolve(raw, clang_getExpansionLocation) != resolve(raw, clang_getSpellingLocation);
        (!file.0.is_null()).then_some(Location { file, offset, is_in_macro })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'u> {
    pub(super) raw: CXCursor,
    unit: PhantomData<&'u ()>,
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw.kind == other.raw.kind && unsafe { clang_equalCursors(self.raw, other.raw) != 0 }
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        unsafe { clang_hashCursor(self.raw) }.hash(state);
    }
}

impl Cursor<'_> {
    pub(super) fn new(raw: CXCursor) -> Self {
        Cursor { raw, unit: PhantomData }
    }

    pub(super) fn valid(raw: CXCursor) -> Option<Self> {
        (unsafe { clang_isInvalid(raw.kind) } == 0).then(|| Cursor::new(raw))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Type<'u> {
    pub(super) raw: CXType,
    unit: PhantomData<&'u ()>,
}

// `clang_equalTypes` compares these same two words.
impl PartialEq for Type<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw.data == other.raw.data
    }
}

impl Eq for Type<'_> {}

impl Hash for Type<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.data[0].hash(state);
    }
}

impl Type<'_> {
    pub(super) fn new(raw: CXType) -> Self {
        Type { raw: unsafe { clang_getCanonicalType(raw) }, unit: PhantomData }
    }
}
