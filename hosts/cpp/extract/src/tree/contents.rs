//! The bytes of a unit's files, and which are system headers.
//!
//! libclang answers either by a search through every macro expansion of the unit, of which Boost has a million. So it
//! is asked once at most, and not at all where something else shows the answer.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::sync::OnceLock;

use clang_sys::*;
use rustc_hash::FxHashMap;

use super::handles::{File, FileIdentity};

/// The bytes of each file of a preamble, and whether it is a system header.
/// Only a process that reads one unit through that preamble, and then ends, may set this.
pub(crate) static HOISTED_FILES: OnceLock<FxHashMap<FileIdentity, (Vec<u8>, bool)>> = OnceLock::new();

thread_local! {
    /// A cursor doesn't lead to the [`super::Unit`] that could hold these.
    static CONTENTS: RefCell<FxHashMap<File, *const [u8]>> = RefCell::default();
    static IS_SYSTEM: RefCell<FxHashMap<File, bool>> = RefCell::default();
}

/// Has to be called whenever a unit's files are freed.
pub(super) fn forget_files() {
    CONTENTS.take();
    IS_SYSTEM.take();
}

impl File {
    fn hoisted(self) -> Option<&'static (Vec<u8>, bool)> {
        HOISTED_FILES.get()?.get(&self.identity())
    }

    /// Its bytes as they were parsed. `unit` has to be its own, and to outlive them.
    pub(super) unsafe fn contents<'u>(self, unit: CXTranslationUnit) -> &'u [u8] {
        let ask = || {
            let mut size = 0;
            let bytes = unsafe { clang_getFileContents(unit, self.0, &mut size) };
            if bytes.is_null() { &[] } else { std::ptr::slice_from_raw_parts(bytes.cast(), size) }
        };
        match self.hoisted() {
            Some((bytes, _)) => bytes,
            // SAFETY: the buffer belongs to the unit, and is forgotten when that is parsed again or dropped.
            None => unsafe { &*CONTENTS.with_borrow_mut(|known| *known.entry(self).or_insert_with(ask)) },
        }
    }

    /// Its bytes on the disk, provided that those haven't changed since this second.
    pub(super) fn saved(self, since: i64) -> Option<Cow<'static, [u8]>> {
        if let Some((bytes, _)) = self.hoisted() {
            return Some(bytes.into());
        }
        let (path, mut bytes) = (self.path(), Vec::new());
        let mut file = path.is_file().then(|| std::fs::File::open(path).ok())??;
        file.read_to_end(&mut bytes).ok()?;
        let now = file.metadata().ok()?;
        (FileIdentity([now.dev(), now.ino()]) == self.identity() && now.ctime() < since).then_some(bytes.into())
    }

    pub(super) fn is_system(self, unit: CXTranslationUnit) -> bool {
        let ask = || unsafe { clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, self.0, 0)) != 0 };
        let recall = || IS_SYSTEM.with_borrow_mut(|known| *known.entry(self).or_insert_with(ask));
        self.hoisted().map_or_else(recall, |&(_, is_system)| is_system)
    }

    /// Says that a system header was the first to include it, which makes it one.
    pub fn note_system(self) {
        IS_SYSTEM.with_borrow_mut(|known| known.insert(self, true));
    }
}
