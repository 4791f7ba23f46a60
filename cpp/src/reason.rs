//! Why a copy stays although nothing in the flow graph needs its source.

macro_rules! reasons {
    ($($variant:ident $text:literal,)*) => {
        /// From the most to the least final: a site is told the first that applies.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Reason {
            $($variant,)*
        }

        impl Reason {
            pub fn text(self) -> &'static str {
                match self { $(Reason::$variant => $text,)* }
            }
        }
    };
}

reasons! {
    NotOwned "the function doesn't own the source",
    Const "the source is const",
    NoGain "moving this type saves nothing",
    Kept "a comment says to keep it",
    Changed "the variable is changed",
    InMacro "it is written in a macro",
    OldStandard "this C++ standard has no way to write the move",
    Overlap "the source and the target overlap",
    Destructor "a destructor may read the field",
    Forwarding "a forwarding reference may name the caller's object",
    CallerReads "a caller uses the argument again",
    UnknownType "the type has a part that sysm doesn't understand",
    UnknownCode "the function has code that sysm doesn't understand",
    Hidden "a use may hide in a macro, an `#if` branch or a blind spot of libclang",
    Escaped "its address escapes",
    Receiver "the receiver isn't known to do the same with an rvalue",
    Release "an earlier release could be noticed",
    HandWritten "the type has a hand-written copy, move or destructor",
    SelfPointing "the type may point into itself",
    MayEscape "a function that sysm can't see may keep its address",
    OtherInstantiation "another instantiation of the template may differ",
}

impl Reason {
    /// Whether the move is merely unproved, so that `--unsafe-fixes` may offer it.
    pub fn is_doubt(self) -> bool {
        self >= Reason::HandWritten
    }
}
