//! What the generator knows at one point of a body: which places hold a value, and of what type.

/// The language has no types. The generator keeps to these so that most programs run to their end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Integer,
    Real,
    Boolean,
    Text,
    /// Integers, at least one.
    List,
    Pair,
    Nest,
    /// Pairs, at least one.
    Table,
    /// Lists, at least one.
    Grid,
    /// Texts, at least one.
    Words,
    /// A dict from texts to integers, which has the key `"a"`.
    Counts,
    /// A dict from integers to lists, which has the key 0.
    Groups,
    /// A function from a recursion budget and a list to a list.
    Function,
    /// A function with the capture `c`.
    Closure,
    Object,
    Unit,
}

impl Type {
    /// The types that can be written as inputs.
    pub const DATA: &[Type] =
        &[Type::Integer, Type::Real, Type::Boolean, Type::Text, Type::List, Type::Pair, Type::Nest];

    pub fn named(name: &str) -> Type {
        use Type::*;
        let all = [
            Integer, Real, Boolean, Text, List, Pair, Nest, Table, Grid, Words, Counts, Groups, Function, Closure,
            Object,
        ];
        all.into_iter().find(|of| format!("{of:?}") == name).unwrap_or_else(|| panic!("no type is called `{name}`"))
    }

    pub fn fields(self) -> &'static [(&'static str, Type)] {
        match self {
            Type::Pair => &[("a", Type::List), ("b", Type::List), ("n", Type::Integer)],
            Type::Nest => &[("p", Type::Pair), ("in", Type::Text)],
            Type::Closure => &[("c", Type::List)],
            Type::Object => &[("f", Type::Closure), ("a", Type::List)],
            _ => &[],
        }
    }

    /// Every body uses the same few names, so that they are reassigned often and a leak between frames shows.
    pub fn variables(self) -> &'static [&'static str] {
        match self {
            Type::Integer => &["n", "m"],
            Type::Real => &["x", "y"],
            Type::Boolean => &["b"],
            Type::Text => &["s", "größe"],
            Type::List => &["xs", "ys", "zs"],
            Type::Pair => &["p", "q"],
            Type::Nest => &["r"],
            Type::Table => &["rows"],
            Type::Grid => &["grid"],
            Type::Words => &["names"],
            Type::Counts => &["d"],
            Type::Groups => &["groups"],
            Type::Function => &["h"],
            Type::Closure => &["f", "g"],
            Type::Object => &["o"],
            Type::Unit => &["u"],
        }
    }
}

pub(super) const SELF_NAME: &str = "me";

/// Every function's first parameter. It is never assigned and falls with each recursive call.
pub(super) const RECURSION_BUDGET: &str = "k";

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub name: String,
    pub of: Type,
    pub writable: bool,
}

impl Place {
    pub fn variable(name: &str, of: Type) -> Self {
        Place { name: name.into(), of, writable: true }
    }

    pub fn read_only(name: &str, of: Type) -> Self {
        Place { writable: false, ..Place::variable(name, of) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Signature {
    pub name: &'static str,
    pub parameter: Type,
    pub result: Type,
}

#[derive(Default)]
pub(super) struct Body {
    /// The places assigned on every path to here.
    pub places: Vec<Place>,
    /// Those that are null for now.
    pub holes: Vec<String>,
    pub captures: Vec<String>,
    /// Which of `break` and `continue` may stand here.
    pub jumps: &'static [&'static str],
    pub result: Option<Type>,
    /// How the body calls itself, if it can.
    pub itself: Option<Signature>,
    /// A built-in or top-level function whose name is a list variable here.
    pub shadowed: Option<&'static str>,
}

pub(super) fn root(place: &str) -> &str {
    place.split_once('.').map_or(place, |(root, _)| root)
}

fn contains(outer: &str, inner: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Body {
    pub fn define(&mut self, place: Place) {
        if self.places.iter().all(|other| other.name != place.name) {
            self.places.push(place.clone());
            for &(field, of) in place.of.fields() {
                self.define(Place { name: [&place.name, ".", field].concat(), of, writable: place.writable });
            }
        }
    }

    pub fn closure_is_intact(&self) -> bool {
        !self.holes.iter().any(|hole| self.captures.iter().any(|capture| contains(capture, hole)))
    }

    pub fn avoids_holes(&self, place: &str) -> bool {
        !self.holes.iter().any(|hole| contains(hole, place) || contains(place, hole))
            && (!contains(SELF_NAME, place) || self.closure_is_intact())
    }

    pub fn intact(&self) -> impl Iterator<Item = &Place> + Clone {
        self.places.iter().filter(|place| self.avoids_holes(&place.name))
    }
}
