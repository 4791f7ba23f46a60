//! The built-in functions that aren't written in System M.

/// What an operation does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Take,
}

macro_rules! functions {
    (
        $(#[$about:meta])* $kind:ident $(or $other:ident)?:
        $($(#[$doc:meta])* $function:ident $name:literal [$($access:ident),*])*
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind {
            $($(#[$doc])* $function,)*
            $($other($other),)?
        }

        impl $kind {
            $(#[doc = concat!("Leaves out each [`", stringify!($other), "`].")])?
            pub const ALL: &[$kind] = &[$($kind::$function),*];

            pub fn named(name: &str) -> Option<$kind> {
                $kind::ALL.iter().copied().find(|function| function.name() == name)
            }

            pub fn name(self) -> &'static str {
                match self {
                    $($kind::$function => $name,)*
                    $($kind::$other(other) => other.name(),)?
                }
            }

            /// `range` may leave out its first.
            pub fn parameters(self) -> &'static [Access] {
                match self {
                    $($kind::$function => &[$(Access::$access),*],)*
                    $($kind::$other(other) => other.parameters(),)?
                }
            }
        }
    };
}

functions! {
    /// A function that only a [hosted](crate::Program::parse_hosted) program can call. Most give `{}`.
    Service:
    /// `print(text)` is one line of output.
    Print "print" [Read]
    /// `fail(text)` ends the run in an error with this message.
    Fail "fail" [Read]
    /// `clock()` gives the microseconds since 1970.
    Clock "clock" []
    /// `sleep(microseconds)` waits.
    Sleep "sleep" [Read]
    /// `create_table(path)` creates or empties the file, only the first time in a run.
    CreateTable "create_table" [Read]
    /// `write_row(path, separator, cells)` adds a row of strings. The path `-` is the output.
    WriteRow "write_row" [Read, Read, Read]
    /// `post(to, message)` sends a message to a peer.
    Post "post" [Read, Take]
    /// `receive()` gives the list of the messages posted since the last call, in order.
    Receive "receive" []
    /// `rank()` gives this peer's index.
    Rank "rank" []
    /// `settings()` gives a list that has a list of strings for each peer.
    Settings "settings" []
    /// `duplicate(x)` gives a copy that nothing may turn into a move or an alias.
    Duplicate "duplicate" [Read]
    /// `first_key(d)` gives the oldest key of a dict. Only the machine has it.
    FirstKey "first_key" [Read]
}

functions! {
    Builtin or Service:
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
