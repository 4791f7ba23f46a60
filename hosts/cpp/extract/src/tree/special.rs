//! The code that a special member function runs.

use std::hash::Hash;

use crate::tree::{Cursor, Type};

/// A special member function, which the compiler defines memberwise unless the class has its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Special {
    Default,
    CopyOrMove,
    Destroy,
}

/// Which constructors an edit adds or removes calls of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Constructors {
    Copy,
    CopyAndMove,
}

/// All that one [`Special`] of a type runs.
#[derive(Default)]
pub(crate) struct ImplicitCode<'u> {
    /// Functions, and fields that have an initialiser.
    pub functions: Vec<Cursor<'u>>,
    /// Destructors of what a smart pointer owns.
    pub indirect: Vec<Cursor<'u>>,
    /// Polymorphic classes that a smart pointer owns.
    pub dispatched: Vec<Type<'u>>,
    /// A smart pointer may destroy its pointee.
    pub releases: bool,
    /// It runs a type-erased destructor or deleter.
    pub is_erased: bool,
    /// The pointee types of its shares that have none of the program's code.
    pub plain_payloads: Vec<Type<'u>>,
    /// It runs library code with side effects, such as on a lock or a file.
    pub has_side_effects: bool,
    /// It runs code of the program's that can't be found.
    pub is_unknown: bool,
}

impl ImplicitCode<'_> {
    /// Whether it may read what the object points to.
    pub fn may_read(&self) -> bool {
        self.runs_code() || self.is_erased || !self.plain_payloads.is_empty()
    }

    /// Whether it runs any code besides destructors and deleters whose types were erased.
    pub fn runs_code(&self) -> bool {
        let has_calls = !self.functions.is_empty() || !self.indirect.is_empty() || !self.dispatched.is_empty();
        has_calls || self.has_side_effects || self.is_unknown
    }
}
