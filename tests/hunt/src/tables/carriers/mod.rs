//! Things that hold a pointer, or hold another carrier.
//!
//! The carrier `$c` holds a `$P`, which is `$T*` if it is a pointer. `put` gets that in one of three forms, once:
//! `$p` converts to `$P`, `$q` is a variable of that very type, and `$r` is what it points to.
//!
//! Most carriers give it back, by `get`. One that *acts* never does: its `get` runs `$ACT`, which is the later use,
//! on a copy named `held`.

mod callables;
mod classes;
mod containers;
mod pointers;
mod wrappers;

use super::Hold;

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

pub fn all() -> Vec<&'static Carrier> {
    [pointers::CARRIERS, containers::CARRIERS, wrappers::CARRIERS, classes::CARRIERS, callables::CARRIERS]
        .into_iter()
        .flatten()
        .collect()
}

type Pattern = &'static str;

const fn copyable(name: Pattern, type_name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    let (kind, takes, hold) = (Kind::Copyable, Takes::Anything, Hold::UntilLastUse);
    Carrier { name, kind, takes, hold, acts: false, definition: "", type_name, put, get }
}

const fn movable(name: Pattern, type_name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Movable, ..copyable(name, type_name, put, get) }
}

const fn pinned(name: Pattern, type_name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Pinned, ..copyable(name, type_name, put, get) }
}

const fn declared(name: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Declared, ..copyable(name, "", put, get) }
}

const fn global(name: Pattern, definition: Pattern, put: Pattern, get: Pattern) -> Carrier {
    Carrier { kind: Kind::Global, hold: Hold::ForGood, definition, ..copyable(name, "", put, get) }
}

impl Carrier {
    pub fn has_type(&self) -> bool {
        !self.type_name.is_empty()
    }

    const fn defining(self, definition: Pattern) -> Self {
        Self { definition, ..self }
    }

    const fn of_pointer(self) -> Self {
        Self { takes: Takes::Pointer, ..self }
    }

    const fn of_const_chars(self) -> Self {
        Self { takes: Takes::ConstChars, ..self }
    }

    const fn until_destroyed(self) -> Self {
        Self { hold: Hold::UntilDestroyed, ..self }
    }

    const fn for_good(self) -> Self {
        Self { hold: Hold::ForGood, ..self }
    }

    const fn acting(self) -> Self {
        Self { acts: true, ..self }
    }
}
