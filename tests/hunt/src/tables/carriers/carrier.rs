//! A carrier, and the shorthands that the tables write them in.

use crate::tables::Hold;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `get` works on a const or temporary one too.
    Copyable,
    Movable,
    Pinned,
    /// `put` declares it, perhaps with a type that has no name.
    Declared,
    /// There is no `$c`.
    Global,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Anything,
    Pointer,
    ConstChars,
}

pub struct Carrier {
    pub name: &'static str,
    pub kind: Kind,
    pub takes: Takes,
    pub hold: Hold,
    pub acts: bool,
    pub definition: &'static str,
    pub type_name: &'static str,
    pub put: &'static str,
    pub get: &'static str,
}

type Pattern = &'static str;

pub(super) const fn copyable(name: Pattern, type_name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    let (kind, takes, hold) = (Kind::Copyable, Takes::Anything, Hold::UntilLastUse);
    Carrier { name, kind, takes, hold, acts: false, definition: "", type_name, put, get }
}

pub(super) const fn movable(name: Pattern, type_name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Movable, ..copyable(name, type_name, put, get) }
}

pub(super) const fn pinned(name: Pattern, type_name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Pinned, ..copyable(name, type_name, put, get) }
}

pub(super) const fn declared(name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Declared, ..copyable(name, "", put, get) }
}

pub(super) const fn global(name: Pattern, definition: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Global, hold: Hold::ForGood, definition, ..copyable(name, "", put, get) }
}

impl Carrier {
    pub fn has_type(&self) -> bool {
        !self.type_name.is_empty()
    }

    pub(super) const fn defining(self, definition: Pattern) -> Self {
        Self { definition, ..self }
    }

    pub(super) const fn of_pointer(self) -> Self {
        Self { takes: Takes::Pointer, ..self }
    }

    pub(super) const fn of_const_chars(self) -> Self {
        Self { takes: Takes::ConstChars, ..self }
    }

    pub(super) const fn until_destroyed(self) -> Self {
        Self { hold: Hold::UntilDestroyed, ..self }
    }

    pub(super) const fn for_good(self) -> Self {
        Self { hold: Hold::ForGood, ..self }
    }

    pub(super) const fn acting(self) -> Self {
        Self { acts: true, ..self }
    }
}
