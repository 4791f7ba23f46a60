//! A built program's command line, output and faults.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::built::{Built, assert_says, finish};

#[test]
fn inputs_are_read_and_refused_as_the_machine_does() {
    let built = Built::of("supply n, v\ndemand n\nv?\n");
    let deepest = "[".repeat(256) + &"]".repeat(256);
    let long = format!("\"{}\"", "é".repeat(40_000));
    for value in
        ["-9223372036854775808", r#" "é\"\n\u0000\ud83d\ude00x=y"{if = {}} "#, "{b = [1,], a = true}", &deepest, &long]
    {
        let ran = built.run_as_the_machine(&["--input", &format!("v={value}"), "--input=n = 1"]);
        assert!(ran.code == 0 && ran.stdout.ends_with("\nn = 1\n"), "{ran:?}");
    }
    for (arguments, reason) in [
        (&["--input", "n=1"][..], "--input v=VALUE"),
        (&["--input", "n"], "NAME=VALUE"),
        (&["--input"], "a value is required"),
        (&["--input", "n=[1"], "at character 3: expected `,` or `]`"),
        (&["--input", "n=9223372036854775808"], "doesn't fit 64 bits"),
        (&["--input", &format!("n=[{deepest}]")], "nested past the limit"),
        (&["--input", "n=1", "--input", "n=2"], "given twice"),
        (&["--input", "w\u{1b}[2J=1"], "`w␛[2J` is not one of"),
        (&["--max-depth", "-1"], "invalid value '-1'"),
        (&["--max-memory=1", "--max-memory=2"], "multiple times"),
        (&["extra"], "unexpected argument 'extra'"),
    ] {
        assert_says(&built.run_as_the_machine(arguments), 2, &[reason]);
    }
    let help = built.run(&["--help"]);
    for part in ["a.sysm", "--input n=VALUE --input v=VALUE", "--max-depth <N>", "--max-memory <MIB>"] {
        assert!(help.code == 0 && help.stdout.contains(part), "{help:?}");
    }
    let limits = sysm_semantics::Limits::default();
    for usual in [limits.depth, limits.memory >> 20] {
        assert!(help.stdout.contains(&format!("[default: {usual}]")), "{help:?}");
    }
}

#[test]
fn a_fault_follows_the_trace_and_names_its_line() {
    let program = "supply n
fn get(r) {
    return r.missing
}
n?
if n == 4 { x = 1 / (n - 4); x? }
if n == 5 { x = 9223372036854775807 + n }
if n == 6 { x = at([1], n) }
if n == 7 { x = get({a = n}) }
if n == 8 { x = n + true }
if n == 9 { f = fn[](a) { return a }; f(1, 2) }
if n { n? }
";
    let built = Built::of(program);
    for (n, line, message) in [
        (4, 6, "division by zero"),
        (5, 7, "overflows 64 bits"),
        (6, 8, "index 6 is outside a list of length 1"),
        (7, 3, "there is no field `missing`"),
        (8, 10, "not an integer and a Boolean"),
        (9, 11, "takes 1 argument, not 2"),
        (10, 12, "must be a Boolean"),
    ] {
        let ran = built.run_as_the_machine(&["--input", &format!("n={n}")]);
        assert_eq!(ran.stdout, format!("n = {n}\n"));
        assert_says(&ran, 1, &["error[fault]: ", message, &format!("at a.sysm:{line}\n")]);
    }
}

#[test]
fn a_reader_that_leaves_ends_the_run_and_a_full_disk_fails_it() {
    let built = Built::of("n = 0\nwhile true {\n    n?\n    n = n + 1\n}\n");
    let mut child = built.command(&[]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().take(50_000);
    assert!(lines.map(Result::unwrap).eq((0..50_000).map(|n| format!("n = {n}"))));
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &[][..]));
    if cfg!(target_os = "linux") {
        let full = std::fs::File::create("/dev/full").unwrap();
        assert_says(&finish(built.command(&[]).stdout(full)), 2, &["can't write to standard output"]);
    }
}
