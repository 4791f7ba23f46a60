//! The copy that sysm is tempted to edit. It has a line to itself, so any change to that line is that edit.
//!
//! `$copy` is the leaf of a variable named `copy`, and `$THEN` is where the later use goes if the site encloses it.

use crate::project::File::{self, Cases, LibraryHeader, LibraryUnit, OtherHeader, OtherUnit};

#[derive(Clone, Copy, PartialEq)]
pub enum Copies {
    Source,
    /// Only a variable named `source` will do.
    Variable,
    Leaf,
    EachElement,
    /// Any outside code may be what changes a parameter's source.
    Argument,
}

pub struct Site {
    pub name: &'static str,
    pub copies: Copies,
    pub definitions: &'static [(File, &'static str)],
    pub code: &'static str,
}

const fn site(name: &'static str, code: &'static str) -> Site {
    Site { name, copies: Copies::Source, definitions: &[], code }
}

impl Site {
    const fn defining(self, definitions: &'static [(File, &'static str)]) -> Self {
        Self { definitions, ..self }
    }

    const fn copying(self, copies: Copies) -> Self {
        Self { copies, ..self }
    }
}

/// `$MOVED` is the source, or `std::move` of it. Each copy is changed or given away, so it can't be a `const&`, and
/// that is done before the later use, so a move shows.
pub const MOVES: &[Site] = &[
    site("initialisation", "$S copy = $MOVED;\nchange($copy);"),
    site("direct initialisation", "auto copy($MOVED);\nchange($copy);"),
    site("assignment", "$S copy;\ncopy = $MOVED;\nchange($copy);"),
    site("argument", "$N($MOVED);").defining(&[(Cases, "static void $N($S copy) { change($copy); }")]),
    site("argument of a template", "$N($MOVED);")
        .defining(&[(Cases, "template <class Any> static void $N(Any copy) { change($copy); }")]),
    site("argument in other unit", "$N($MOVED);")
        .defining(&[(OtherHeader, "void $N($S copy);"), (OtherUnit, "void $N($S copy) { change($copy); }")]),
    site("argument of a library", "$N($MOVED);").defining(&[
        (LibraryHeader, "void $N($S copy);"),
        (LibraryUnit, "void $N($S copy) { library::change($copy); }"),
    ]),
    site("argument beside a callback", "auto then = [&] {\n$THEN\n};\n$N($MOVED, then);").defining(&[(
        Cases,
        "template <class Then> static void $N($S copy, Then& then) {\nchange($copy);\nthen();\n}",
    )]),
    site("constructor", "$N made($MOVED);").defining(&[(
        Cases,
        "struct $N {\n$S copy;\nexplicit $N($S given) : copy(std::move(given)) { change($copy); }\n};",
    )]),
    site("braced list", "$N made{1, $MOVED};\nauto& copy = made.part;\nchange($copy);")
        .defining(&[(Cases, "struct $N { int id; $S part; };")]),
    site("push_back", "std::vector<$S> all;\nall.push_back($MOVED);"),
    site("emplace_back", "std::list<$S> all;\nall.emplace_back($MOVED);"),
    site("map element", "std::map<int, $S> all;\nall[1] = $MOVED;"),
    site("make_unique", "auto made = std::make_unique<$S>($MOVED);"),
    site("make_pair", "auto made = std::make_pair(1, $MOVED);"),
    site("optional", "std::optional<$S> made;\nmade.emplace($MOVED);"),
    site("capture", "auto made = [$CAPTURED]() mutable {\nauto& copy = source;\nchange($copy);\n};\nmade();")
        .copying(Copies::Variable),
];

/// `$DECLARED` is the copy's type, or a `const&`, and `$AUTO` is the same with `auto`.
pub const REFERENCES: &[Site] = &[
    site("variable", "$DECLARED copy = $s;\n$THEN"),
    site("auto variable", "$AUTO copy = $s;\n$THEN"),
    site("parenthesised variable", "$DECLARED copy($s);\n$THEN"),
    site("getter's result", "$DECLARED copy = $N($s);\n$THEN")
        .defining(&[(Cases, "static const $S& $N(const $S& whole) { return whole; }")]),
    site("part", "$DECLARED copy = $l;\n$THEN").copying(Copies::Leaf),
    site("range-for variable", "for ($DECLARED copy : $s) {\n$THEN\n}").copying(Copies::EachElement),
    site("parameter", "std::function<void()> then = [&] {\n$THEN\n};\n$N($s, then);")
        .defining(&[(
            Cases,
            "static void $N($DECLARED copy, const std::function<void()>& then) {\n$CALL\nshow($copy);\n}",
        )])
        .copying(Copies::Argument),
];
