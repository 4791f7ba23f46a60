//! `read_lines` and `read_table`.

use sysm_calculus::Program;
use sysm_semantics::{Constant, Ending, Executable, Limits, Options, Outcome};

/// Runs `text` with `path` naming a file that holds `contents`.
fn run(text: &str, contents: &str, options: Options) -> (String, Outcome) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    let program = Program::parse(format!("supply path\n{text}")).unwrap();
    let inputs = [("path".into(), Constant::String(file.path().to_str().unwrap().into()).into())];
    let (trace, outcome) = Executable::compile(&program).unwrap().trace(&inputs, &options).unwrap();
    (trace.join("; "), outcome)
}

#[test]
fn options_may_be_computed_and_name_new_fields() {
    let text = r#"options = {separator = chr(59)}
        options.columns = split("id:int un" + "spelled:real name:text", " ")
        rows = read_table(path, options); rows?; rows[1].id?; same = rows == read_table(path, options); same?"#;
    let trace = r#"rows = [{id = 1, name = "é", unspelled = 0.0}, {id = 2, name = "b", unspelled = 2.5}]"#;
    let (found, outcome) = run(text, "id;name;unspelled\n1;é;-0.0\n2;b;2.5\n", Options::default());
    assert_eq!((found, outcome.fault), (format!("{trace}; rows[1].id = 2; same = true"), None));
    assert_eq!(run("x = read_lines(path); x?", "a\r\n\nb", Options::default()).0, r#"x = ["a", "", "b"]"#);
}

#[test]
fn a_bad_file_or_argument_is_an_error() {
    for call in [
        r#"read_table(path, {columns = ["id:int"]})"#,
        "read_table(path, {columns = [1]})",
        "read_table(path, {})",
        "read_table(path, [])",
        r#"read_lines(path + ".absent")"#,
        "read_lines(1)",
    ] {
        assert_eq!(run(&format!("x = {call}"), "id\nx\n", Options::default()).1.ending(), Ending::Error, "{call}");
    }
}

#[test]
fn rows_count_against_the_memory_limit_as_they_arrive() {
    let options = Options { limits: Limits { memory: 1 << 16, ..Limits::default() }, ..Options::default() };
    let (_, outcome) = run("x = read_lines(path)", &"line\n".repeat(100_000), options);
    assert!(outcome.ending() == Ending::Limit && outcome.stats.peak_cells < 1000, "{outcome:?}");
}

#[test]
fn a_run_that_may_not_read_files_decides_nothing() {
    let options = Options { forbids_files: true, ..Options::default() };
    assert_eq!(run("x = read_lines(path)", "a\n", options).1.ending(), Ending::Limit);
}
