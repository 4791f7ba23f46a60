//! Why a copy stays.

use serde::{Deserialize, Serialize};

macro_rules! reasons {
    (final { $($variant:ident $name:literal $text:literal,)* } doubts { $($doubt:ident $id:literal $says:literal,)* }) => {
        /// Why a copy stays. Each has a name that never changes, and a sentence that may.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Reason {
            $(#[doc = $text] $variant,)*
            $(#[doc = $says] $doubt,)*
        }

        impl Reason {
            /// All of them, from the most to the least final.
            pub const ALL: &[Reason] = &[$(Reason::$variant,)* $(Reason::$doubt,)*];

            /// Its stable name, such as `used-again`.
            pub fn name(self) -> &'static str {
                match self { $(Reason::$variant => $name,)* $(Reason::$doubt => $id,)* }
            }

            /// The end of a sentence that begins "It stays a copy, since".
            pub fn text(self) -> &'static str {
                match self { $(Reason::$variant => $text,)* $(Reason::$doubt => $says,)* }
            }

            /// Whether the edit is merely unproved, so that it may be offered as an unsafe fix.
            pub fn is_doubt(self) -> bool {
                matches!(self, $(Reason::$doubt)|*)
            }
        }
    };
}

reasons! {
    final {
        NotOwned "not-owned" "the function doesn't own the source",
        Const "const" "the source is const",
        NoGain "no-gain" "moving this type saves nothing",
        OfAlias "alias" "the source may be an alias, which nothing can be moved from",
        Kept "comment" "a comment says to keep it",
        Changed "changed" "the variable is changed",
        MovedFrom "moved-from" "the variable is to be moved from, which saves a copy instead",
        Replaced "becomes-reference" "a reference saves this copy instead",
        InMacro "in-macro" "it is written in a macro",
        OldStandard "old-standard" "this C++ standard has no way to write the move",
        TooLarge "too-large" "the function is too large to analyse",
        Overlap "overlap" "the source and the target overlap",
        Destructor "destructor" "a destructor may read the field",
        Forwarding "forwarding" "a forwarding reference may name the caller's object",
        UnknownCode "unknown-code" "the function has code that sysm doesn't understand",
        Hidden "hidden-use" "a use may hide in a macro, an `#if` branch or a blind spot of libclang",
        Escaped "escapes" "its address escapes",
        CallerReads "caller-uses" "a caller uses the argument again",
        TargetInUse "target-in-use" "a pointer into the target may be used again",
        Reserved "reserved" "the source would lose the room that was reserved in it",
        Receiver "receiver" "the receiver isn't known to do the same with an rvalue",
        UsedAgain "used-again" "the source may be used again",
        SourceChanges "source-changes" "the source may change while the copy is in use",
        Identity "identity" "its address is looked at",
        Polymorphic "polymorphic" "a reference would act as the derived class that the copy cuts off",
        MutableField "mutable-field" "the type has a `mutable` field, which may change even where it is const",
        GenericCode "generic-code" "the function is a template or names the type of an expression",
        Signature "signature" "other code may depend on the function's signature",
        Declaration "declaration" "the declaration isn't of the plain form `T name`",
        Unreachable "unreachable" "no path reaches it",
        UseAfterMove "use-after-move" "the function has a use after a move",
        Unproved "unproved" "z3 didn't prove the move",
        Instantiations "instantiations" "another instantiation of the template differs",
        Disagreement "disagreement" "the files that include it don't all agree",
        BrokenIncluder "broken-includer" "a file that includes it doesn't compile",
        UnreadIncluder "unread-includer" "a file that wasn't read may include it",
        SystemHeader "system-header" "some file includes it as a system header",
        NotGiven "not-given" "it is in a file that isn't to be edited",
        StillCopies "still-copies" "the compiler would still copy",
        Reflected "type-shows" "with the new type, a trait, a concept or an override would come out differently",
        BreaksBuild "breaks-build" "the edited code doesn't compile",
        AddsWarning "adds-warning" "the edited code has a new warning",
        Unconfirmed "unconfirmed" "the compiler gave no answer on the edited code",
    }
    doubts {
        UnknownType "unknown-type" "the type has a part that sysm doesn't understand",
        MovedFromState "moved-from-state" "a caller may look at what is left of an argument that it passes as an rvalue",
        HandWritten "hand-written" "the type has a hand-written copy, move or destructor",
        Release "earlier-release" "an earlier release could be noticed",
        SelfPointing "self-pointing" "the type may point into itself",
        MayEscape "unseen-function" "a function that sysm can't see may keep its address",
        OtherInstantiation "unseen-instantiation" "another instantiation of the template may differ",
    }
}

impl Reason {
    /// The reasons that are doubts.
    pub fn doubts() -> impl Iterator<Item = Reason> {
        Reason::ALL.iter().copied().filter(|reason| reason.is_doubt())
    }

    /// Its place in [`Reason::ALL`].
    pub fn rank(self) -> usize {
        Reason::ALL.iter().take_while(|&&other| other != self).count()
    }
}
