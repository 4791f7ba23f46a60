//! Why a copy stays.

use serde::{Deserialize, Serialize};

macro_rules! reasons {
    (
        final { $($rank:literal $variant:ident $name:literal $text:literal,)* }
        doubts { $($doubt_rank:literal $doubt:ident $doubt_name:literal $doubt_text:literal,)* }
    ) => {
        /// Why a copy stays. Each has a name that never changes, and a sentence that may.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Reason {
            $(#[doc = $text] $variant,)*
            $(#[doc = $doubt_text] $doubt,)*
        }

        impl Reason {
            pub const ALL: &[Reason] = &[$(Reason::$variant,)* $(Reason::$doubt,)*];

            /// Its stable name, such as `used-again`.
            pub fn name(self) -> &'static str {
                match self { $(Reason::$variant => $name,)* $(Reason::$doubt => $doubt_name,)* }
            }

            /// The end of a sentence that begins "It stays a copy, since".
            pub fn text(self) -> &'static str {
                match self { $(Reason::$variant => $text,)* $(Reason::$doubt => $doubt_text,)* }
            }

            /// Where a copy has several reasons, the one with the lowest rank is reported.
            pub fn rank(self) -> usize {
                match self { $(Reason::$variant => $rank,)* $(Reason::$doubt => $doubt_rank,)* }
            }

            /// Whether the edit is merely unproved, so that it may be offered as an unsafe fix.
            pub fn is_doubt(self) -> bool {
                matches!(self, $(Reason::$doubt)|*)
            }
        }
    };
}

// Each row has a rank, a variant, a name and a text.
reasons! {
    final {
        0 NotOwned "not-owned" "the function doesn't own the source",
        1 Const "const" "the source is const",
        2 NoGain "no-gain" "moving this type saves nothing",
        3 OfAlias "alias" "the source may be an alias, which nothing can be moved from",
        4 Kept "comment" "a comment says to keep it",
        5 Changed "changed" "the variable is changed",
        6 MovedFrom "moved-from" "the variable is to be moved from, which saves a copy instead",
        7 Replaced "becomes-reference" "a reference saves this copy instead",
        8 InMacro "in-macro" "it is written in a macro",
        9 OldStandard "old-standard" "this C++ standard has no way to write the move",
        10 TooLarge "too-large" "the function is too large to analyse",
        11 Overlap "overlap" "the source and the target overlap",
        12 Destructor "destructor" "a destructor may read the field",
        13 Forwarding "forwarding" "a forwarding reference may name the caller's object",
        14 UnknownCode "unknown-code" "the function has code that sysm doesn't understand",
        15 Hidden "hidden-use" "a use may hide in a macro, an `#if` branch or a blind spot of libclang",
        16 Escaped "escapes" "its address escapes",
        17 CallerReads "caller-uses" "a caller uses the argument again",
        18 TargetInUse "target-in-use" "a pointer into the target may be used again",
        19 Receiver "receiver" "the receiver isn't known to do the same with an rvalue",
        20 UsedAgain "used-again" "the source may be used again",
        21 SourceChanges "source-changes" "the source may change while the copy is in use",
        22 Identity "identity" "its address is looked at",
        23 Polymorphic "polymorphic" "a reference would act as the derived class that the copy cuts off",
        24 MutableField "mutable-field" "the type has a `mutable` field, which may change even where it is const",
        25 GenericCode "generic-code" "the function asks for the type of an expression",
        26 Signature "signature" "other code may depend on the function's signature",
        27 Declaration "declaration" "the declaration isn't of the plain form `T name`",
        28 Unreachable "unreachable" "no path reaches it",
        29 UseAfterMove "use-after-move" "the function has a use after a move",
        30 Unproved "unproved" "the checker didn't prove the edit",
        31 Instantiations "instantiations" "another instantiation of the template differs",
        32 Disagreement "disagreement" "the files that include it don't all agree",
        33 BrokenIncluder "broken-includer" "a file that includes it doesn't compile",
        34 UnreadIncluder "unread-includer" "a file that wasn't read may include it",
        35 SystemHeader "system-header" "some file includes it as a system header",
        36 NewStandard "new-standard" "it is compiled under a standard later than C++23, whose library sysm doesn't know",
        37 NotGiven "not-given" "it is in a file that isn't to be edited",
        38 StillCopies "still-copies" "the compiler would still copy",
        39 Reflected "type-shows" "with the new type, a trait, a concept or an override would come out differently",
        40 BreaksBuild "breaks-build" "the edited code doesn't compile",
        41 AddsWarning "adds-warning" "the edited code has a new warning",
        42 Unconfirmed "unconfirmed" "the compiler gave no answer on the edited code",
        42 Conversion "conversion" "it is copied into a temporary of another type",
        42 LibraryCopy "library-copy" "a library's function makes the copy",
        42 InitializerList "initializer-list" "nothing can be moved out of an initializer list",
        42 NoEdit "no-edit" "sysm has no edit for a copy of this form",
    }
    doubts {
        43 UnknownType "unknown-type" "the type has a part that sysm doesn't understand",
        44 MovedFromState "moved-from-state" "a caller may look at what is left of an argument that it passes as an rvalue",
        45 HandWritten "hand-written" "the type has a hand-written copy, move or destructor",
        46 Release "earlier-release" "an earlier release could be noticed",
        47 SelfPointing "self-pointing" "the type may point into itself",
        48 MayEscape "unseen-function" "a function that sysm can't see may keep its address",
        49 OtherInstantiation "unseen-instantiation" "another instantiation of the template may differ",
        50 UnreadCaller "unread-caller" "a caller that wasn't read may keep a pointer into the argument",
        51 Reserved "reserved" "the program may count on room that was reserved in the source or the target",
        52 HashOrder "hash-order" "a copy of this hash table has another order than the original",
        53 CallableState "callable-state" "a call may change the function object, and a reference would share that change",
        54 Neighbours "neighbours" "its address may be used to reach other elements",
        55 ErrorText "error-text" "a position out of range would throw with another message, which the program may read",
        56 Reentry "reentry" "code that wasn't read may be called back, and replace the object that has the source",
    }
}

impl Reason {
    pub fn doubts() -> impl Iterator<Item = Reason> {
        Reason::ALL.iter().copied().filter(|reason| reason.is_doubt())
    }
}
