//! The built-in functions.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Len,
    At,
    Range,
    Append,
    Concat,
    Put,
}

/// What an operation does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Take,
}

impl Builtin {
    pub const ALL: [Builtin; 6] =
        [Builtin::Len, Builtin::At, Builtin::Range, Builtin::Append, Builtin::Concat, Builtin::Put];

    pub fn name(self) -> &'static str {
        match self {
            Builtin::Len => "len",
            Builtin::At => "at",
            Builtin::Range => "range",
            Builtin::Append => "append",
            Builtin::Concat => "concat",
            Builtin::Put => "put",
        }
    }

    pub fn parameters(self) -> &'static [Access] {
        use Access::*;
        match self {
            Builtin::Len | Builtin::Range => &[Read],
            Builtin::At => &[Read, Read],
            Builtin::Append | Builtin::Concat => &[Take, Take],
            Builtin::Put => &[Take, Read, Take],
        }
    }
}
