//! The examples in `docs/reasons.md` and `docs/edits.md`.

use std::collections::BTreeSet;

use sysm_base::Reason;

use crate::sandbox::Sandbox;
use crate::{chosen, precompiled};

/// No short program gets these.
const WITHOUT_EXAMPLE: [&str; 3] = ["too-large", "unconfirmed", "unproved"];

/// The language and the text of each fenced block.
type Blocks<'t> = Vec<(&'t str, &'t str)>;

fn blocks(text: &str) -> Blocks<'_> {
    text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

/// The name and the blocks of each section, with a folder that has the page's prelude.
fn examples(page: &str) -> impl Iterator<Item = (String, (Blocks<'_>, Sandbox))> {
    let (_, prelude) = blocks(page).into_iter().find(|&(language, _)| language == "cpp").unwrap();
    page.split("\n### ").skip(1).map(move |section| {
        let flags = ("compile_flags.txt", "-std=c++20\n-include\nprelude.h\n");
        (section.lines().next().unwrap().into(), (blocks(section), Sandbox::with(&[("prelude.h", prelude), flags])))
    })
}

fn file_name(text: &str) -> &str {
    let named = text.lines().next().and_then(|line| line.trim_start().strip_prefix("// "));
    named.filter(|name| name.contains('.') && !name.contains(' ')).unwrap_or("a.cpp")
}

#[test]
fn each_reason_has_an_example_that_gets_it() {
    let shown = chosen::each(examples(include_str!("../../../docs/reasons.md")), |name, (blocks, sandbox)| {
        let ((_, session), files) = blocks.split_last()?;
        files.iter().for_each(|(_, text)| sandbox.write(file_name(text), format!("{text}\n")));
        let (command, expected) = session.split_once('\n').unwrap();
        let ran = precompiled::sysm(&sandbox, command.strip_prefix("$ sysm ").unwrap());
        let is_printed = |line: &str| ran.stdout.contains(line.trim()) || ran.stderr.contains(line.trim());
        let reason = Reason::ALL.iter().find(|reason| reason.name() == name).unwrap();
        let is_told = expected.contains(name) || expected.contains(reason.text());
        assert!(is_told && expected.lines().all(is_printed), "{name}: {ran:?}");
        Some(reason.name())
    });
    if chosen::are_all() {
        let shown = BTreeSet::from_iter(shown.into_iter().flatten().chain(WITHOUT_EXAMPLE));
        assert_eq!(shown, BTreeSet::from_iter(Reason::ALL.iter().map(|reason| reason.name())));
    }
}

#[test]
fn each_edit_is_made_as_it_is_shown() {
    let side = |diff: &str, other: char| {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        String::from_iter(lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]))
    };
    let made = chosen::each(examples(include_str!("../../../docs/edits.md")), |name, (blocks, sandbox)| {
        let ((_, command), files) = blocks.split_last().unwrap();
        files.iter().for_each(|(_, diff)| sandbox.write(file_name(diff), side(diff, '+')));
        sandbox.write("sysm.toml", "include-utility = false\n");
        let ran = precompiled::sysm(&sandbox, command.strip_prefix("sysm ").unwrap());
        files
            .iter()
            .for_each(|(_, diff)| assert_eq!(sandbox.read(file_name(diff)), side(diff, '-'), "{name}: {ran:?}"));
    });
    assert!(made.len() >= 20 || !chosen::are_all(), "only {} examples were found", made.len());
}
