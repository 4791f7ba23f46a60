//! What only a hosted program can call.

use std::fs;

use sysm_calculus::{Program, Service};
use sysm_semantics::{Ending, Executable, Limits, Options, Outcome};

fn run(text: &str) -> (Vec<String>, Outcome) {
    let program = Program::parse_hosted(text).unwrap();
    let executable = Executable::compile(&program).unwrap().with_settings(vec![vec!["1".into(), "a".into()], vec![]]);
    let limits = Limits { memory: 1 << 20, ..Limits::default() };
    executable.trace(&[], &Options { limits, ..Options::default() }).unwrap()
}

#[test]
fn only_a_hosted_program_has_services_and_it_keeps_them_when_edited() {
    for service in Service::ALL {
        let text = format!("x = {}({})", service.name(), vec!["0"; service.parameters().len()].join(", "));
        let calls_service = |program: Program| program.resolve().unwrap().calls(|_| true);
        assert!(!calls_service(Program::parse(&text).unwrap()), "{text}");
        assert!(calls_service(Program::parse_hosted(&text).unwrap().edited(&[]).unwrap()), "{text}");
    }
}

#[test]
fn a_program_prints_waits_and_fails() {
    let (lines, outcome) = run(r#"print("a \"b\""); s = settings(); s?; t = clock(); sleep(2000); sleep(-1)
        ok = t > 1000000000000000 && clock() - t >= 2000 && rank() == 0; ok?; fail("no more"); print("never")"#);
    assert_eq!(lines, ["a \"b\"", r#"s = [["1", "a"], []]"#, "ok = true"]);
    let fault = outcome.fault.unwrap();
    assert_eq!((fault.ending, &*fault.diagnostic.message), (Ending::Error, "no more"));
}

#[test]
fn messages_arrive_in_order_and_only_duplicate_copies() {
    let (lines, outcome) = run("x = [1]; post(1, duplicate(x)); post(0, 2); post(9, move x)
        a = receive(); b = receive(); a?; b?");
    assert_eq!(lines, ["a = [[1], 2, [1]]", "b = []"]);
    assert_eq!((outcome.stats.copies, outcome.stats.cells_copied), (1, 2));
    assert_eq!(run("while true { post(0, 1) }").1.ending(), Ending::Limit);
    assert_eq!(run("for i in range(1000) { post(0, range(1000)); receive() }").1.ending(), Ending::Normal);
}

#[test]
fn rows_are_written_however_the_run_ends() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t");
    fs::write(&path, "old\n").unwrap();
    let (lines, outcome) = run(&format!(
        r#"p = {path:?}; create_table(p); write_row(p, "|", ["a", "b|c"]); create_table(p); seen = read_lines(p); seen?
        create_table("-"); write_row("-", ",", ["x", "y"]); write_row(p, "|", ["d", ""]); x = 1 / 0"#
    ));
    assert_eq!((lines, outcome.ending()), (vec![r#"seen = ["a|\"b|c\""]"#.into(), "x,y".into()], Ending::Error));
    assert_eq!(fs::read_to_string(&path).unwrap(), "a|\"b|c\"\nd|\n");
    let fault = run(r#"write_row("/dev/full", ",", ["x"])"#).1.fault.unwrap();
    assert!(fault.diagnostic.message.starts_with("/dev/full: can't write"), "{fault:?}");
}
