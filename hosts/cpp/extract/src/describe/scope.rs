//! The objects that are alive at one point of a function.

use rustc_hash::FxHashSet;
use sysm_base::Span;
use sysm_facts::{Label, Object, Pointer, Symbol};

use crate::tree::Type;

/// An object whose destruction has to be described.
#[derive(Clone, Copy)]
pub(super) struct ScopedObject<'u> {
    pub at: Pointer,
    pub ty: Type<'u>,
    pub owner: Option<Object>,
    /// Itself, if it is a temporary.
    pub temporary: Option<Object>,
    /// The variable that it is a copy of, if it is an argument.
    pub copy_of: Option<Object>,
    pub span: Span,
    /// It ends with the scope, and isn't the caller's.
    pub ends_here: bool,
    /// It is a variable that might be moved from, so the facts say where it ends.
    pub marks_end: bool,
    /// It is what a handler has caught, and so of any type that is thrown.
    pub is_exception: bool,
    /// Where an exception goes to destroy it.
    pub cleanup: Option<Label>,
}

#[derive(Default)]
pub(super) struct Lifetimes<'u> {
    pub scope: Vec<ScopedObject<'u>>,
    pub temporaries: Vec<ScopedObject<'u>>,
    /// The variables whose shares are kept alive by a copy that is an argument of the current call.
    pub lent: Vec<Object>,
    /// The traits that hold if the current full expression makes another call. See [`sysm_facts::Share::outlives_call`].
    pub passed_shares: Vec<Symbol>,
    /// The next full expression can't observe whether a share has been released.
    pub next_cannot_observe_releases: bool,
    /// Where an exception goes, innermost last.
    pub landing_pads: Vec<Label>,
    pub handlers: usize,
    /// How many places there have been where an exception may be thrown.
    pub throws: usize,
    /// The variables that are no class and no array.
    pub scalars: FxHashSet<Object>,
}

impl<'u> ScopedObject<'u> {
    pub fn new(at: Pointer, ty: Type<'u>, owner: Option<Object>, span: Span) -> Self {
        let (temporary, copy_of, marks_end, is_exception, cleanup) = Default::default();
        ScopedObject { at, ty, owner, temporary, copy_of, span, ends_here: true, marks_end, is_exception, cleanup }
    }
}
