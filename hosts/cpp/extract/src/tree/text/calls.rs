//! Whether the tokens around a name can only be a call that doesn't care how its function takes a value.

use crate::tree::is_name;

/// The keywords that an expression may follow. Any other word may be a type.
const BEFORE_EXPRESSION: &[&str] =
    &["return", "else", "do", "throw", "co_return", "co_yield", "co_await", "not", "and", "or"];

/// Whether the name at `index` is called, with no argument that is given up or that could change another.
pub(crate) fn is_plain_call(words: &[&str], index: usize) -> bool {
    let mut before = &words[..index];
    while let [rest @ .., scope, "::"] = before
        && is_name(scope)
    {
        before = rest;
    }
    let may_be_declared = match before {
        [.., last] if is_name(last) => !BEFORE_EXPRESSION.contains(last),
        // A macro may stand for a type, and so may `decltype(x)`.
        [.., "*" | "&" | "&&" | ">" | ">>" | "]" | "::" | "~"] | [] => true,
        [.., ")"] => !follows_condition(before),
        _ => false,
    };
    let Some(arguments) = words.get(index + 1..).and_then(enclosed).filter(|_| !may_be_declared) else { return false };
    let has = |signs: &[&str]| arguments.iter().any(|word| signs.contains(word));
    let has_effect = has(&["(", "{", "[", "++", "--", "<<", ">>"]) || arguments.iter().any(|word| word.ends_with('='));
    // A macro or a helper may make the cast.
    let may_cast = |word: &&str| ["move", "forward", "fwd", "&&"].iter().any(|it| word.to_lowercase().contains(it));
    let is_given_up = arguments.windows(2).any(|it| matches!(it[1], "(" | "<" | ">" | ")") && may_cast(&it[0]));
    !(is_given_up || has(&[","]) && has_effect)
}

/// What lies between the `(` that `words` begin with and its `)`.
fn enclosed<'w>(words: &'w [&'w str]) -> Option<&'w [&'w str]> {
    let mut depth = 0;
    let close = words.iter().position(|&word| {
        depth += i32::from(word == "(") - i32::from(word == ")");
        depth == 0
    })?;
    words[..close].strip_prefix(&["("])
}

fn follows_condition(before: &[&str]) -> bool {
    let mut depth = 0;
    let open = before.iter().rposition(|&word| {
        depth += i32::from(word == ")") - i32::from(word == "(");
        depth == 0
    });
    matches!(open.map(|open| &before[..open]), Some([.., "if" | "while" | "for"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_call_with_harmless_arguments_is_plain() {
        let is_plain = |code: &str| {
            let words = Vec::from_iter(code.split(' '));
            is_plain_call(&words, words.iter().position(|&word| word == "f").unwrap())
        };
        for code in
            ["; f ( a , 1 )", "return n :: f ( g ( a ) )", "x . f ( )", "if ( a ) f ( b )", "t . is ( f ( a ) , 2 )"]
        {
            assert!(is_plain(code), "{code}");
        }
        let others = [
            "int f ( a )",
            "T & n :: f ( a )",
            "decltype ( a ) f ( b )",
            "= f ;",
            "; g ( f ) ; h ( a )",
            "; f ( MOVE ( a ) )",
            "; f ( a [ 9 ] , a [ 0 ] )",
            "; f ( std :: move ( a ) )",
            "; f ( a , g ( ) )",
            "; f ( a",
        ];
        for code in others {
            assert!(!is_plain(code), "{code}");
        }
    }
}
