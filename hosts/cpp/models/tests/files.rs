//! Reading model files.

use std::fs;
use std::path::Path;

use sysm_models::{Kind, Models};

const GOOD: &str = r#"# A comment, with a letter of two bytes: é
version = 1

[[type]]
names = ["lib::Text"]
kind = "text"

[[function]]
of = ["lib::Text", "lib::Rope"]
names = ["data"]
flows = [
    "result <- &this",
]
"#;

/// A file as Unix and Windows editors save it.
fn as_saved(text: &str) -> [String; 4] {
    let windows = text.replace('\n', "\r\n");
    [text.into(), format!("\u{feff}{text}"), format!("\u{feff}{windows}"), windows]
}

fn read(text: &str) -> Models {
    let mut models = Models::default();
    models.add(text).unwrap();
    models
}

#[test]
fn line_ends_and_byte_order_marks_make_no_difference() {
    let models = read(GOOD);
    assert_eq!(models.type_named("lib::Text").unwrap().kind, Kind::Text);
    assert_eq!(models.function_named("lib::Rope::data", 0).unwrap().flows.len(), 1);
    for text in as_saved(GOOD) {
        assert_eq!(format!("{:?}", read(&text)), format!("{models:?}"));
    }
}

#[test]
fn a_mistake_names_its_line_and_adds_nothing() {
    let mistakes = [
        ("version = 1", "version = 2", 2, "needs a newer sysm"),
        ("[[type]]", "[[types]]", 4, "unknown field `types`"),
        ("names = [\"lib::Text\"]\n", "", 4, "missing field `names`"),
        ("[\"lib::Text\"]", "\"lib::Text\"", 5, "expected a sequence"),
        ("\"text\"", "\"string\"", 6, "unknown variant `string`"),
        ("\"text\"", "\"text", 6, "string"),
        ("names = [\"data\"]", "names = [\"data\"]\narity = [-1]", 11, "-1"),
        ("names = [\"data\"]", "names = [\"data\"]\nchanges = [\"self\"]", 11, "`self` is no term"),
        ("flows", "flow", 11, "unknown field `flow`"),
        // A mistake inside a list is given the line on which the list starts.
        ("<-", "=", 11, "has no `<-`"),
        ("&this", "0", 11, "`0` is no term"),
        ("&this", "&&this", 11, "`&&this` is no term"),
        ("&this", "&this,", 11, "is no term"),
        ("result", "&result", 11, "can't have `&` or `~`"),
        ("result", "~result", 11, "can't have `&` or `~`"),
    ];
    for (right, wrong, line, message) in mistakes {
        for text in as_saved(&GOOD.replace(right, wrong)) {
            let mut models = Models::default();
            let mistake = models.add(&text).expect_err(&text);
            assert!(mistake.line == line && mistake.message.contains(message), "{wrong:?} gave {mistake}");
            assert!(models.type_named("lib::Text").is_none());
        }
    }
}

#[test]
fn a_later_entry_outranks_an_earlier_one_for_its_arities() {
    let mut models = Models::built_in();
    models.add("[[function]]\nnames = ['std::vector::push_back']\narity = [2]").unwrap();
    assert!(models.function_named("std::vector::push_back", 2).unwrap().changes.is_empty());
    assert!(!models.function_named("std::vector::push_back", 1).unwrap().changes.is_empty());
}

/// Outranking is for users' files. Among the built-in ones it would hide an entry, as would a file that isn't listed.
#[test]
fn every_built_in_entry_is_in_force() {
    let built_in = Models::built_in();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("library")).unwrap() {
        let entries: toml::Table = fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap();
        let list = |key| entries.get(key).and_then(toml::Value::as_array).into_iter().flatten().cloned();
        for entry in list("type").map(|entry| entry.try_into::<sysm_models::TypeModel>().unwrap()) {
            for name in &entry.names {
                let mut entry = entry.clone();
                entry.home = built_in.type_named(name).and_then(|found| found.home);
                assert_eq!(format!("{:?}", built_in.type_named(name)), format!("{:?}", Some(&entry)), "{name}");
            }
        }
        for entry in list("function").map(|entry| entry.try_into::<sysm_models::FunctionModel>().unwrap()) {
            // No entry lists 99 arguments, so that finds the one for any number.
            let arities = if entry.arity.is_empty() { &[99][..] } else { &entry.arity };
            for name in entry.qualified_names() {
                for &arity in arities {
                    let found = built_in.function_named(&name, arity);
                    let mut entry = entry.clone();
                    entry.home = found.and_then(|found| found.home);
                    assert_eq!(format!("{found:?}"), format!("{:?}", Some(&entry)), "{name}");
                }
            }
        }
    }
}

#[test]
fn the_manual_has_no_mistakes() {
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/models.md")).unwrap();
    let examples: Vec<_> = manual.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        read(example);
    }
}
