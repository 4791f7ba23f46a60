//! Other spellings of a program, which mean little to the machine but much to the compiler.

use std::collections::BTreeMap;

use fastrand::Rng;
use sysm_calculus::builtin::Builtin;
use sysm_calculus::library;
use sysm_calculus::token::{Kind, Tokens};

use crate::support::Case;

/// What C++, the runtime or the generated code has a use for. Some differ only in what C++ can't spell.
const AWKWARD_NAMES: &str = "Program Record Self Tag Value Visit NULL INT64_MIN _ __x x_ _X arities begin call class \
    closure count depth each_field edit element end entry errno fault function get_f has_f inputs int is_constant leaf \
    line m main nesting next_link operand record result routine routines run self set_f size_t spelling std take this \
    top_level visit 𝑥 𝑦";

/// The fields that built-ins make or look for.
const KNOWN_FIELDS: [&str; 5] = ["key", "value", "columns", "separator", "header"];

/// A string may name a field too, as a column of a table.
fn must_stay(name: &str, text: &str) -> bool {
    Builtin::named(name).is_some()
        || library::function(name).is_some()
        || KNOWN_FIELDS.contains(&name)
        || text.contains(&format!("\"{name}:"))
}

/// Gives some variables, fields and functions awkward names.
pub fn renamed(case: &Case, random: &mut Rng) -> Case {
    let mut unused = Vec::from_iter(AWKWARD_NAMES.split(' ').filter(|name| !case.text().contains(name)));
    random.shuffle(&mut unused);
    let mut names = BTreeMap::<String, _>::new();
    let mut rename = |text: &str| {
        respelled(text, |kind, token| match kind {
            Kind::Ident if !must_stay(token, case.text()) => {
                names.entry(token.into()).or_insert_with(|| unused.pop()).unwrap_or(token).into()
            }
            _ => token.into(),
        })
    };
    let text = rename(case.text());
    Case::new(text, &Vec::from_iter(case.inputs.iter().map(|input| rename(input))))
}

/// Breaks lines after tokens, so that a fault's line shows which of them is blamed.
pub fn scattered(case: &Case, mut breaks: impl FnMut() -> bool) -> Case {
    Case::new(respelled(case.text(), |_, token| token.to_owned() + if breaks() { "\n" } else { "" }), &case.inputs)
}

fn respelled(text: &str, mut spell: impl FnMut(Kind, &str) -> String) -> String {
    let (tokens, mut result, mut done) = (Tokens::of(text), String::new(), 0);
    for (&kind, span) in tokens.kinds.iter().zip(&tokens.spans) {
        let (start, end) = (span.start as usize, span.end as usize);
        result += &text[done..start];
        result += &spell(kind, &text[start..end]);
        done = end;
    }
    result + &text[done..]
}
