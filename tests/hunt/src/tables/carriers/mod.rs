//! Things that hold a pointer, or hold another carrier.
//!
//! The carrier `$c` holds a `$P`, which is `$T*` if it is a pointer. `put` gets that in one of three forms, once:
//! `$p` converts to `$P`, `$q` is a variable of that very type, and `$r` is what it points to.
//!
//! Most carriers give it back, by `get`. One that *acts* never does: its `get` runs `$ACT`, which is the later use,
//! on a copy named `held`.

mod callables;
mod carrier;
mod classes;
mod containers;
mod pointers;
mod wrappers;

pub use carrier::{Carrier, Kind, Takes};

pub fn all() -> Vec<&'static Carrier> {
    [pointers::CARRIERS, containers::CARRIERS, wrappers::CARRIERS, classes::CARRIERS, callables::CARRIERS]
        .into_iter()
        .flatten()
        .collect()
}
