//! The examples, and sources whose text could trouble C++.

use std::path::Path;

use crate::built::{Built, assert_says};
use crate::sandbox::files_in;

#[test]
fn each_example_agrees_with_the_machine_and_has_no_warning() {
    let mut examples = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples"));
    examples.retain(|(name, _)| name.ends_with(".sysm") && !name.starts_with("tpch/"));
    assert!(examples.len() >= 8);
    for (name, program) in examples {
        let built = Built::with(&name, &program, "");
        assert_says(&built.run_as_the_machine(&[]), 0, &[]);
        built.assert_no_warnings();
    }
}

/// Builds `program` as it is, and again in the way of a program that may meet holes.
fn assert_stays_text(file: &str, program: &str, arguments: &[&str]) {
    for ending in ["", "if len([]) == 1 { never? } // sysm: allow\n"] {
        let built = Built::with(file, &format!("{program}{ending}"), "");
        assert_says(&built.run_as_the_machine(arguments), 0, &[]);
        built.assert_no_warnings();
    }
}

#[test]
fn names_may_be_those_of_cpp_and_of_the_runtime() {
    let names = "int class new this main errno stdin NULL EOF INT64_MIN SYSM_INLINE linux __LINE__ _Pragma _ __ m std sysm \
                 Value Program program entry inputs run depth function each_field is_constant next_link spelling f \
                 größe 名前 é e\u{301} x_ x__ 𐌰";
    let mut program = String::from("supply NULL, int\nall = {}\n");
    for (number, name) in names.split(' ').enumerate() {
        program += &format!("{name} = {number}\nall.{name} = {name}\n{name}?\n");
    }
    program += "all?
fn operator(template, typename) { return fn[auto = template](void) { return [auto, void] } }
fn exit(struct) { return {struct = struct} }
goto = operator(1, 2)
union = exit(goto(3))
union?
";
    assert_stays_text("a.sysm", &program, &["--input", "NULL=1", "--input", "int=2"]);
}

#[test]
fn strings_and_the_name_of_the_file_stay_text() {
    let strings = [
        r#"\"); abort(); (\""#,
        r#"*/ ??/ ??= %s %n \\ R\"( #include <x>"#,
        r"a\u0000b\u00001\n\r\t\u001b[2J\u007f",
        "é😀\u{202e}\u{2028}\u{feff}",
        "",
        &"long é ".repeat(10_000),
    ];
    let mut program = String::from("// */ a comment that ends in a backslash \\\n");
    for text in strings {
        program +=
            &format!("s = \"{text}\"\nr = {{tag = \"{text}\", n = len(s), same = s == \"a\", two = s + s}}\nr?\n");
    }
    assert_stays_text("a \"b\" \\ %s ??/ */\n#error é.sysm", &program, &[]);
}

#[test]
fn lines_are_counted_after_a_byte_order_mark_and_with_any_ending() {
    let built = Built::of("\u{feff}supply n\r\nr = {a = n}\r\nr . a?\r\n\r\nx = 1 / n\r\nx?");
    let ran = built.run_as_the_machine(&["--input", "n=0"]);
    assert_eq!(ran.stdout, "r.a = 0\n");
    assert_says(&ran, 1, &["at a.sysm:5\n"]);
}

#[test]
fn brackets_may_nest_to_the_limit_and_a_program_may_be_empty() {
    let (open, close) = ("if n > 0 {\n".repeat(250), "}\n".repeat(250));
    let (sum, list) = ("(n + ".repeat(250) + "n" + &")".repeat(250), "[".repeat(250) + "n" + &"]".repeat(250));
    let built = Built::of(&format!("supply n\n{open}n?\n{close}sum = {sum}\nsum?\nlist = {list}\nlist?\n"));
    assert_says(&built.run_as_the_machine(&["--input", "n=1"]), 0, &[]);
    assert_says(&Built::of("").run_as_the_machine(&[]), 0, &[]);
}
