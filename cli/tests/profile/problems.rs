//! Faults, errors and wrong usage.

use serde_json::Value;

use crate::sandbox::{Sandbox, TWO_COPIES, USE_AFTER_MOVE};

/// The exit status, the variants and standard error.
fn profile(text: &str, flags: &str) -> (i32, Vec<Value>, String) {
    let ran = Sandbox::with(&[]).pipe("sysm", &format!("profile - --output-format json {flags}"), text);
    let document: Value = serde_json::from_str(&ran.stdout).unwrap();
    (ran.code, document["variants"].as_array().unwrap().clone(), ran.stderr)
}

#[test]
fn a_run_is_profiled_up_to_its_fault() {
    let (code, variants, errors) = profile("supply n\nxs = range(3); ys = xs; z = 1 / n\nzs = ys\n", "--input n=0");
    assert_eq!((code, &variants[0]["cells_copied"]), (1, &4.into()));
    for fault in variants.iter().map(|variant| &variant["fault"]) {
        assert_eq!((&fault["kind"], &fault["line"], &fault["column"]), (&"error".into(), &2.into(), &29.into()));
    }
    assert_eq!(errors.matches("error[fault]").count(), 1, "{errors}");
}

#[test]
fn each_variant_has_the_limits_to_itself() {
    let (code, variants, _) = profile("while true { x = [1] }", "--max-steps 100");
    assert_eq!((code, variants.len()), (1, 4));
    assert!(variants.iter().all(|variant| variant["steps"] == 100 && variant["fault"]["kind"] == "limit"));

    let (code, variants, errors) = profile("xs = range(40000)\nys = move xs\n", "--max-memory 1");
    assert_eq!((code, &variants[0]["fault"], &variants[1]["fault"]["kind"]), (1, &Value::Null, &"limit".into()));
    assert!(errors.contains("The canonical variant is profiled up to its fault on line 2"), "{errors}");
}

#[test]
fn a_file_with_check_errors_is_not_inferred() {
    let (code, variants, errors) = profile(USE_AFTER_MOVE, "");
    assert_eq!((code, variants.len()), (1, 2));
    assert_eq!((&variants[0]["fault"]["kind"], &variants[1]["fault"]), (&"hole".into(), &Value::Null));
    assert!(errors.contains("error[use-after-move]") && errors.contains("can't be inferred"), "{errors}");
}

#[test]
fn a_job_that_cannot_be_done_exits_2() {
    let sandbox = Sandbox::with(&[("a.sysm", TWO_COPIES), ("broken.sysm", "x = "), ("input.sysm", "supply n")]);
    for (arguments, reason) in [
        ("missing.sysm", "can't read it"),
        ("broken.sysm --html out.html", "error[syntax]"),
        ("input.sysm", "--input n=VALUE"),
        ("a.sysm --html missing/out.html", "can't write it"),
        ("a.sysm --html ./a.sysm", "would overwrite the program"),
        ("a.sysm --html -", "needs a file's name"),
        ("a.sysm --output-format sarif", "invalid value"),
    ] {
        let ran = sandbox.sysm(&format!("profile {arguments}"));
        assert!(ran.code == 2 && ran.stderr.contains(reason), "{arguments}: {ran:?}");
    }
    assert_eq!(sandbox.read("a.sysm"), TWO_COPIES);
    assert!(!sandbox.path("out.html").exists());
}
