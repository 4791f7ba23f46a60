//! What the tables' entries are made of.

pub type Fills = &'static [(&'static str, &'static str)];

/// What makes a form's edit wrong.
pub struct Hazard(pub &'static str, pub Fills);

pub struct Form {
    pub name: &'static str,
    pub code: &'static str,
    pub fills: Fills,
    pub hazards: &'static [&'static [Hazard]],
}

/// A kind of edit.
pub struct Kind(pub &'static str, pub &'static [Form]);

/// A value whose state after a move is specified.
pub const VECTOR: (&str, &str) = ("V", "std::vector<int>");
pub const OF_NUMBERS: (&str, &str) = ("MAKE", "numbers");
