//! What a person can change, for each reason why a site stays.

use sysm_base::Reason;

/// Empty where there is nothing to do.
pub(super) fn help(reason: Reason) -> String {
    let help = match reason {
        _ if reason.is_doubt() => return format!("if that is harmless here, run with `--accept {}`", reason.name()),
        Reason::NotOwned => "take the source by value, or move it yourself if its owner is done with it",
        Reason::Const => "drop the `const`, if no overload or `decltype` depends on it",
        Reason::NoGain => "give the type move operations, and no const fields",
        Reason::Kept => "remove the comment",
        Reason::UsedAgain => "put the copy after the source's last use, or use the copy there instead",
        Reason::Changed => "change the source in place, or copy only the part that changes",
        Reason::SourceChanges => "finish with the copy before its source changes, or copy only the part that is needed",
        Reason::InMacro => "use a function in place of the macro",
        Reason::OldStandard => "compile as C++14 or later",
        Reason::TooLarge => "split the function",
        Reason::UnknownCode => "put that code in a function of its own",
        Reason::Forwarding => "write `std::forward` around it",
        Reason::Overlap => "move the source into a variable first, and assign that",
        Reason::Escaped => "don't keep its address, or write `std::move` yourself if nothing follows that afterwards",
        Reason::Destructor => "write `std::move` yourself, if the destructor does without the value",
        Reason::CallerReads => "let that caller pass a copy, or stop using the argument",
        Reason::TargetInUse => "take the pointer after the assignment",
        Reason::Receiver => "write `std::move` yourself, if the overloads mean the same",
        Reason::Hidden => "make the edit yourself, if it is right in every build",
        Reason::GenericCode => "write that type out",
        Reason::Identity | Reason::Polymorphic | Reason::MutableField | Reason::Declaration | Reason::Reflected => {
            "declare it `const&` yourself, if that is harmless here"
        }
        Reason::Signature => "change it together with all that depends on it, as `--signatures` does where it can",
        Reason::Instantiations => "give that instantiation an overload of its own",
        Reason::Disagreement => "make the code mean the same in each file that includes it",
        Reason::UseAfterMove => "mend what `sysm check` reports",
        Reason::BrokenIncluder | Reason::UnreadIncluder => "mend that file or its flags, so that it is read",
        Reason::NotGiven => "add that file to the given paths",
        Reason::Unconfirmed => "raise `--timeout`",
        _ => "",
    };
    help.into()
}
