//! One program that uses the whole grammar, laid out and damaged at random.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sysm_base::Code;
use sysm_calculus::Program;
use sysm_calculus::token::{Kind, Tokens};

use crate::{parse, pins};

const SAMPLE: &str = include_str!("sample.sysm");

fn sample_tokens() -> Vec<&'static str> {
    Tokens::of(SAMPLE).spans.iter().map(|span| &SAMPLE[span.range()]).collect()
}

fn gap() -> impl Strategy<Value = &'static str> {
    let comments = &[" // note\n", "// note \r\n", "\n// own line\n\n", "   // sysm: keep\n", "\n// sysm: keep\n"][..];
    prop_oneof![12 => Just(" "), 3 => select(&["\n", "\r\n", "\n\n\n  ", "\t", "\u{a0}"][..]), 1 => select(comments)]
}

fn comments(program: &Program) -> Vec<&str> {
    Tokens::of(program.source().text()).comments.iter().map(|&span| program.text(span).trim_end()).collect()
}

/// The tree, with each span replaced by the tokens that it covers.
fn tree(program: &Program) -> String {
    let tokens = Tokens::of(program.source().text());
    let spans = tokens.spans.iter().zip(&tokens.kinds).filter(|(_, kind)| **kind != Kind::Semicolon);
    let starts: Vec<u32> = spans.map(|(span, _)| span.start).collect();
    let token_at = |offset: &str| starts.partition_point(|&start| start < offset.parse().unwrap());
    let dump = format!("{:?}", program.statements());
    let renumber = |part: &str| {
        let (start, rest) = part.split_once(", end: ")?;
        let (end, rest) = rest.split_once(" }")?;
        Some(format!("{}..{}{rest}", token_at(start), token_at(end)))
    };
    let text: String =
        starts.iter().map(|&start| program.source().text()[start as usize..].chars().next().unwrap()).collect();
    text + &dump.split("Span { start: ").map(|part| renumber(part).unwrap_or(part.into())).collect::<String>()
}

fn assert_formatting_is_faithful(program: &Program) {
    let formatted = parse(program.formatted().unwrap());
    let text = formatted.source().text();
    assert_eq!(formatted.formatted().as_deref(), Some(text));
    assert_eq!(comments(&formatted), comments(program));
    assert_eq!(pins(&formatted), pins(program), "{text}");
    assert!(tree(&formatted) == tree(program), "the tree changed:\n{text}");
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn layout_changes_neither_the_tree_nor_what_formatting_keeps(gaps in vec(gap(), sample_tokens().len())) {
        let program = parse(gaps.iter().zip(sample_tokens()).flat_map(|(gap, token)| [*gap, token]).collect::<String>());
        assert_eq!(program.lower().errors, []);
        assert!(tree(&program) == tree(&parse(SAMPLE)), "the tree changed:\n{}", program.source().text());
        assert_formatting_is_faithful(&program);
    }
}

fn insertion() -> impl Strategy<Value = String> {
    let odd = &[
        "",
        "",
        "\n",
        "\r",
        "\"",
        "\\",
        "//",
        ";",
        "\u{feff}",
        "\nfn ",
        "\nfn f",
        "{",
        "}",
        "9223372036854775808",
    ][..];
    prop_oneof![
        select(odd).prop_map(String::from),
        select(sample_tokens()).prop_map(|token| format!(" {token} ")),
        any::<char>().prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn damaged_text_gives_errors_within_it_or_formats(damage in vec((any::<Index>(), 0..12_usize, insertion()), 1..5)) {
        let mut text = SAMPLE.to_string();
        for (at, length, insertion) in damage {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &insertion);
        }
        let program = parse(&text);
        let errors = program.lower().errors;
        assert!(errors.iter().all(|error| text.get(error.span.range()).is_some() && !error.message.contains('\n')));
        if errors.iter().all(|error| error.code != Code::Syntax) {
            assert_formatting_is_faithful(&program);
        }
    }
}
