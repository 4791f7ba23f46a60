//! The forms that cases are made from. One entry adds a form, or a hazard to one.
//!
//! A form is C++ that defines `run()`, in a namespace of its own. A line `@header`, `@other` or `@cases` picks the file
//! for what follows. `«this|that»` is the edit: the text as generated, and as edited by force. Each `$NAME` is a
//! slot, which is filled by the hazard, else by the form, else by [`CHOICES`] or [`DEFAULTS`]. `$CASE` is the
//! variant's own name, for a function that a namesake in another namespace would keep from being edited.

mod fields;
mod form;
mod interfaces;
mod moves;
mod overwritten;
mod parts;
pub mod reaches;
mod references;
mod shares;
mod signatures;
mod updates;
mod values;

pub use form::{Fills, Form, Hazard, Kind};
use form::{OF_NUMBERS, VECTOR};

pub const KINDS: &[Kind] = &[
    moves::ELEMENTS,
    parts::WALKS,
    parts::PARTS,
    parts::LOANS,
    moves::RANGES,
    moves::REFILLED,
    overwritten::POPPED,
    moves::CONSTANTS,
    overwritten::MEMBERS,
    shares::CONVERTED,
    moves::TEMPLATES,
    shares::POINTERS,
    shares::FUNCTIONS,
    references::PARAMETERS,
    references::CAPTURES,
    references::PAIRS,
    references::POLYMORPHIC,
    signatures::PARAMETERS,
    signatures::GETTERS,
    signatures::STORED,
    interfaces::LOOKUPS,
    interfaces::TEMPLATES,
    interfaces::CHAINS,
    interfaces::UNMARKED,
    interfaces::HOLDERS,
    updates::STRINGS,
    updates::WRITE_BACKS,
    updates::TEMPORARIES,
    fields::SEALED,
    fields::CONSTANT,
    fields::UNREAD,
    values::BOXES,
    values::MEMBERWISE,
    values::LENT,
];

/// The seed picks one row of each table.
pub const CHOICES: &[&[Fills]] = &[
    &[&[("V", "std::string"), ("MAKE", "text")], &[VECTOR, OF_NUMBERS], &[("V", "Record"), ("MAKE", "record")]],
    &[&[("C", "std::vector<$V>")], &[("C", "std::deque<$V>")], &[("C", "std::list<$V>")]],
    &[&[("EACH", "auto&")], &[("EACH", "const auto&")], &[("EACH", "const $V&")], &[("EACH", "auto&&")]],
    &[&[("BINDING", "auto&")], &[("BINDING", "const auto&")]],
    &[&[("REFILL", "std::getline(in, source)")], &[("REFILL", "in >> source")]],
    &[&[("RESET", ".clear()")], &[("RESET", " = $MAKE(5)")], &[("RESET", " = $V()")]],
    &[
        &[("STACK", "std::stack<$V>"), ("PUSH", "push"), ("PEEK", "top"), ("POP", "pop")],
        &[("STACK", "std::queue<$V>"), ("PUSH", "push"), ("PEEK", "front"), ("POP", "pop")],
        &[("STACK", "$C"), ("PUSH", "push_back"), ("PEEK", "back"), ("POP", "pop_back")],
        &[("STACK", "std::deque<$V>"), ("PUSH", "push_back"), ("PEEK", "front"), ("POP", "pop_front")],
    ],
];

/// A [reach](reaches) does `$ACT` to `$TARGET`, which is an `$O`.
pub const DEFAULTS: Fills = &[
    ("O", "$V"),
    ("TARGET", "source"),
    ("ACT", "show"),
    ("LOAD", "$C{$MAKE(1), $MAKE(2)}"),
    ("MOVED", "«source|std::move(source)»"),
    ("PARAMETER", "«$V|const $V&»"),
    ("TOP", ""),
    ("MEMBER", ""),
    ("AIM", ""),
    ("BEFORE", ""),
    ("INSIDE", ""),
    ("AFTER", ""),
    ("ALLOW", ""),
];
