//! The built-in functions that aren't written in System M.

/// What an operation does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Take,
}

macro_rules! builtins {
    ($($builtin:ident $name:literal [$($access:ident),*])*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($builtin,)*
        }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$builtin),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Builtin::$builtin => $name,)*
                }
            }

            /// `range` may leave out its first.
            pub fn parameters(self) -> &'static [Access] {
                match self {
                    $(Builtin::$builtin => &[$(Access::$access),*],)*
                }
            }
        }
    };
}

builtins! {
    Len "len" [Read]
    At "at" [Read, Read]
    Range "range" [Read, Read]
    Append "append" [Take, Take]
    Concat "concat" [Take, Take]
    Put "put" [Take, Read, Take]
    Pop "pop" [Take]
    Remove "remove" [Take, Read]
    Slice "slice" [Read, Read, Read]
    Find "find" [Read, Read]
    Dict "dict" []
    Has "has" [Read, Read]
    Get "get" [Read, Read, Take]
    Entries "entries" [Take]
    Split "split" [Read, Read]
    Ord "ord" [Read]
    Chr "chr" [Read]
    Text "text" [Read]
    Int "int" [Read]
    Real "real" [Read]
    Floor "floor" [Read]
    Ceil "ceil" [Read]
    Round "round" [Read]
    Sqrt "sqrt" [Read]
    Exp "exp" [Read]
    Log "log" [Read]
    Sin "sin" [Read]
    Cos "cos" [Read]
    Tan "tan" [Read]
    Atan "atan" [Read]
    Pow "pow" [Read, Read]
    ReadLines "read_lines" [Read]
    ReadTable "read_table" [Read, Read]
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::ALL.iter().copied().find(|builtin| builtin.name() == name)
    }

    /// Such a call can be noticed, since a pipe can be read only once.
    pub fn reads_file(self) -> bool {
        matches!(self, Builtin::ReadLines | Builtin::ReadTable)
    }

    /// Whether it is an error to use its name other than in a call. Any other's is then a variable, like every name.
    pub fn owns_its_name(self) -> bool {
        use Builtin::*;
        matches!(self, Len | At | Range | Append | Concat | Put)
    }
}
