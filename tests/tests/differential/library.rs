//! The functions that are written in System M, against Rust's.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use sysm_calculus::library;

use crate::support::{Case, case_count, seed};

/// The values are lists, integers, strings and Booleans, which JSON spells as System M does.
#[track_caller]
fn assert_gives(expression: String, expected: Json) {
    let run = Case::new(format!("x = {expression}; x?"), &[]).on_machine(false);
    assert_eq!(run.ending, "ok", "{expression}");
    assert_eq!(serde_json::from_str::<Json>(&run.trace[0]["x = ".len()..]).unwrap(), expected, "{expression}");
}

fn for_seeds(check: impl Fn(&mut Rng)) {
    let mut random = Rng::with_seed(seed());
    (0..case_count(150)).for_each(|_| check(&mut random));
}

#[test]
fn the_library_passes_check_and_leaves_no_move_to_infer() {
    let case = Case::new(library::program().source().text(), &[]);
    assert_eq!(sysm_system_m::check(&case.program).findings, []);
    assert_eq!(case.inferred().text(), case.text());
}

#[test]
fn functions_of_lists_agree_with_rust() {
    for_seeds(|random| {
        let list = Vec::from_iter((0..random.usize(..70)).map(|_| random.i64(-40..40)));
        let (xs, a, b) = (json!(list), random.i64(-40..40), random.i64(-40..40));
        let (mut sorted, mut keys) = (list.clone(), Vec::new());
        sorted.sort_by_key(|x| x % 7);
        for key in list.iter().map(|x| x % 7) {
            keys.extend((!keys.contains(&key)).then_some(key));
        }
        let groups = Vec::from_iter(keys.iter().map(|&key| Vec::from_iter(list.iter().filter(|&x| x % 7 == key))));
        let key = "fn(x) { return x % 7 }";
        assert_gives(format!("sort_by({xs}, {key})"), json!(sorted));
        assert_gives(format!("[keys(group_by({xs}, {key})), values(group_by({xs}, {key}))]"), json!([keys, groups]));
        assert_gives(format!("map({xs}, {key})"), list.iter().map(|x| x % 7).collect());
        assert_gives(
            format!("filter({xs}, fn(x) {{ return x < {a} }})"),
            list.iter().copied().filter(|&x| x < a).collect(),
        );
        assert_gives(format!("fold({xs}, {a}, fn(s, x) {{ return x - s }})"), json!(list.iter().fold(a, |s, x| x - s)));
        assert_gives(format!("reverse({xs})"), list.iter().copied().rev().collect());
        assert_gives(
            format!("[contains({xs}, {a}), min({a}, {b}), max({a}, {b}), abs({a})]"),
            json!([list.contains(&a), a.min(b), a.max(b), a.abs()]),
        );
    });
}

#[test]
fn functions_of_strings_agree_with_rust() {
    let characters = Vec::from_iter("aaazAZ@[`{!  \t\n\0É\u{a0}日😀".chars());
    let is_blank = |character| character <= ' ';
    for_seeds(|random| {
        let [text, part] = [20, 3].map(|bound| {
            String::from_iter((0..random.usize(..bound)).map(|_| characters[random.usize(..characters.len())]))
        });
        let (s, p) = (json!(text), json!(part));
        let words = Vec::from_iter(text.split(is_blank).filter(|word| !word.is_empty()));
        assert_gives(
            format!("[words({s}), join(words({s}), {p}), trim({s}), lower({s}), upper({s})]"),
            json!([
                words,
                words.join(&part),
                text.trim_matches(is_blank),
                text.to_ascii_lowercase(),
                text.to_ascii_uppercase()
            ]),
        );
        assert_gives(
            format!("[contains({s}, {p}), starts_with({s}, {p}), ends_with({s}, {p})]"),
            json!([text.contains(&part), text.starts_with(&part), text.ends_with(&part)]),
        );
    });
}
