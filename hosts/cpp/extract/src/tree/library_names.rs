//! What the system headers offer to a call by name.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::tree::{Cursor, File};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LibraryNames {
    /// The function templates outside classes.
    pub templates: FxHashSet<String>,
    /// Some code outside the standard library names an `operator()`.
    pub names_call_operator: bool,
}

impl LibraryNames {
    /// For each system header that has some of the `top` declarations.
    pub fn by_file<'u>(top: &[Cursor<'u>]) -> FxHashMap<File, LibraryNames> {
        let (mut files, mut foreign) = (FxHashMap::<File, LibraryNames>::default(), FxHashSet::default());
        let mut pending = Vec::from_iter(top.iter().copied().filter(|it| it.is_in_system_header()));
        while let Some(cursor) = pending.pop() {
            if matches!(cursor.kind(), CXCursor_Namespace | CXCursor_LinkageSpec) {
                pending.extend(cursor.children());
            } else if let Some(at) = cursor.location() {
                let names = files.entry(at.file).or_default();
                names.templates.extend((cursor.kind() == CXCursor_FunctionTemplate).then(|| cursor.name()));
                if !cursor.is_standard() && foreign.insert(at.file) {
                    names.names_call_operator = names_call_operator(cursor.contents(at.file));
                }
            }
        }
        files
    }

    pub fn add(&mut self, other: &LibraryNames) {
        self.templates.extend(other.templates.iter().cloned());
        self.names_call_operator |= other.names_call_operator;
    }
}

/// Whether `text` has `X::operator()` other than before its parameters or arguments.
pub(crate) fn names_call_operator(text: &[u8]) -> bool {
    memchr::memmem::find_iter(text, "operator").any(|at| {
        let mut rest = text[at + "operator".len()..].iter().filter(|byte| !byte.is_ascii_whitespace());
        text[..at].trim_ascii_end().ends_with(b"::") && rest.by_ref().take(2).eq(b"()") && rest.next() != Some(&b'(')
    })
}
