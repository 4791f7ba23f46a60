//! No edit gives GCC a new warning.
//!
//! Each mark in tests/cpp-warnings is a declaration as an edit would leave it. After `// quiet:` sysm must make that
//! edit, and after `// warns:` it must not. The ignored tests ask the GCC in `SYSM_GCC`, and `make test-gcc` runs them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::cases::cases;
use crate::faults::Case;
use crate::sandbox::Sandbox;
use crate::{chosen, precompiled};

const INFER: &str = "--signatures --accept unseen-instantiation a.cpp -- -std=c++20";

fn dangling() -> impl Iterator<Item = (String, String)> {
    cases("cpp-warnings").into_iter().filter(|(name, _)| name.starts_with("dangling-"))
}

/// The number, the code and the declaration of each line with this mark.
fn marked<'t>(text: &'t str, mark: &str) -> Vec<(usize, &'t str, &'t str)> {
    let mark = format!("// {mark}: ");
    let parts = |(number, line): (usize, &'t str)| line.split_once(&mark).map(|(code, new)| (number, code, new));
    (1..).zip(text.lines()).filter_map(parts).collect()
}

#[test]
fn a_reference_that_gcc_would_take_for_dangling_is_withheld_and_no_other() {
    chosen::each(dangling(), |_, text| {
        let sandbox = Sandbox::with(&[("a.cpp", &text)]);
        let explained = precompiled::sysm(&sandbox, &format!("explain --output-format json {INFER}"));
        let copies: Vec<Value> = serde_json::from_str(&explained.stdout).unwrap();
        let fates = copies.iter().flat_map(|copy| [&copy["move"], &copy["reference"]]);
        let blamed = fates.filter(|fate| fate["reason"] == "adds-warning");
        let expected = BTreeSet::from_iter(marked(&text, "warns").iter().map(|&(line, ..)| line as u64));
        assert_eq!(BTreeSet::from_iter(blamed.map(|fate| fate["line"].as_u64().unwrap())), expected);

        for (flag, is_withheld) in [("", true), ("-Wno-dangling-reference", false)] {
            sandbox.write("a.cpp", &text);
            assert_eq!(precompiled::sysm(&sandbox, &format!("infer --write {INFER} {flag}")).code, 0);
            let after = sandbox.read("a.cpp");
            for (mark, is_made) in [("quiet", true), ("warns", !is_withheld)] {
                marked(&after, mark)
                    .iter()
                    .for_each(|(_, code, new)| assert_eq!(code.contains(new), is_made, "{code}"));
            }
        }
    });
}

/// The line and the option of each warning that GCC has for the sandbox's sources.
fn warnings(sandbox: &Sandbox, flags: &str) -> Result<Vec<(usize, String)>, String> {
    let gcc = std::env::var("SYSM_GCC").expect("SYSM_GCC names no compiler; use `make test-gcc`");
    // That GCC has a system root of its own, without the libraries that some cases use.
    let mut command = sandbox.command(&gcc, &format!("{flags} -Wall -Wextra -fsyntax-only -idirafter /usr/include"));
    command.args(precompiled::header(sandbox, &gcc, flags).iter().flat_map(|header| ["-include", header]));
    command.args(sandbox.files().into_iter().map(|(name, _)| name).filter(|name| name.ends_with(".cpp")));
    let ran = command.env("LC_ALL", "C").output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    let warning = |line: &str| Some((line.split(':').nth(1)?.parse().ok()?, line.rsplit(' ').next()?.into()));
    let warnings = said.lines().filter(|line| line.contains(": warning: ")).filter_map(warning);
    if ran.status.success() { Ok(warnings.collect()) } else { Err(said.into()) }
}

#[test]
#[ignore = "needs GCC 13"]
fn gcc_13_warns_of_each_withheld_reference() {
    chosen::each(dangling(), |_, text| {
        for (flag, count) in [("", 0), ("-Wno-dangling-reference", marked(&text, "warns").len())] {
            let sandbox = Sandbox::with(&[("a.cpp", &text)]);
            assert_eq!(precompiled::sysm(&sandbox, &format!("infer --write {INFER} {flag}")).code, 0);
            let found = warnings(&sandbox, "-std=c++20").unwrap();
            assert!(found.iter().all(|(_, option)| option == "[-Wdangling-reference]"), "{found:?}");
            assert_eq!(found.len(), count, "{flag}: {found:?}");
        }
    });
}

#[test]
#[ignore = "needs GCC 13 or later"]
fn a_newer_gcc_has_no_new_warning_for_an_edited_case() {
    let folders = ["cpp-cases", "cpp-refs", "cpp-warnings", "cpp-faults/missed-edits"];
    let edited = chosen::each(folders.into_iter().flat_map(Case::all_below), |_, case| {
        let (sandbox, (_, flags)) = (case.sandbox(), case.arguments());
        let counts = |sandbox: &Sandbox| {
            let mut counts = BTreeMap::<String, Vec<usize>>::new();
            let found = warnings(sandbox, flags).unwrap_or_else(|errors| panic!("{errors}"));
            found.into_iter().for_each(|(line, option)| counts.entry(option).or_default().push(line));
            counts
        };
        case.infer(&sandbox, "--signatures --write", "");
        let is_edited = sandbox.files() != case.sandbox().files();
        let after = if is_edited { counts(&sandbox) } else { BTreeMap::new() };
        let before = if after.is_empty() { BTreeMap::new() } else { counts(&case.sandbox()) };
        for (option, lines) in after {
            assert!(lines.len() <= before.get(&option).map_or(0, Vec::len), "{option} on lines {lines:?}");
        }
        is_edited
    });
    assert!(edited.iter().filter(|&&it| it).count() > 20 || !chosen::are_all());
}
