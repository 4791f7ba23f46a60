//! Profiles of K3 programs.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const LIBRARY: &str = "typedef Rows = collection {elem: int} @Seq
declare kept : mut Rows
declare keep : Rows -> int = \\rows -> (kept = rows; rows.size ())
";

const MAIN: &str = "include \"keep.k3\"
declare count : int = 10
trigger take : Rows = \\rows -> print (itos (10 / (keep rows - 7)))
trigger go : () = \\_ -> let rows = range count in (
  (take, me) <- rows;
  (take, me) <- rows
)
source once : () = value ()
feed once |> go
";

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        ("a.k3", MAIN),
        ("lib/keep.k3", LIBRARY),
        ("peers.yaml", "me: [127.0.0.1, 40000]\nrole: once\n---\nme: [127.0.0.1, 40001]\nrole: once\n"),
    ])
}

#[test]
fn every_copy_of_a_run_is_charged_to_a_line_of_its_own_file() {
    let (sandbox, flags) = (sandbox(), "a.k3 -I lib --peers peers.yaml --input count=50");
    let ran = sandbox.sysm(&format!("profile {flags} --output-format json"));
    let profile: Value = serde_json::from_str(&ran.stdout).unwrap();
    let [inferred, canonical] = &profile["variants"].as_array().unwrap()[..] else { panic!("{ran:?}") };
    for (variant, flag) in [(inferred, ""), (canonical, "--canonical")] {
        let stats: Value = serde_json::from_str(&sandbox.sysm(&format!("run {flags} --stats {flag}")).stderr).unwrap();
        let charged = variant["sites"].as_array().unwrap().iter().map(|site| site["cells_copied"].as_u64().unwrap());
        assert_eq!(charged.sum::<u64>(), stats["cells_copied"]);
    }
    let site =
        |index: usize| json!(["file", "line", "cells_copied", "reason"].map(|key| &inferred["sites"][index][key]));
    // 50 records of one field are 101 cells.
    assert_eq!(site(0), json!(["lib/keep.k3", 3, 404, "is copied: it is used again at lib/keep.k3:3"]));
    assert_eq!(site(1), json!([null, 5, 202, "is copied: it is used again on line 6"]));
}

#[test]
fn the_tables_and_the_page_show_k3() {
    let sandbox = sandbox();
    let ran = sandbox.sysm("profile a.k3 -I lib --html a.html");
    assert!(ran.stdout.contains("21         21  a.k3:5:17: `rows` is copied"), "{ran:?}");
    assert!(ran.stdout.contains(" 0         21  a.k3:6:17: `rows` is moved"), "{ran:?}");
    let page = sandbox.read("a.html");
    for part in ["line 3 of lib/keep.k3", "(kept = <mark>rows</mark>; rows.size ())", "id=\"L5\" style=\"--heat"] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn a_fault_is_shown_once_at_its_line() {
    let ran = sandbox().sysm("profile a.k3 -I lib --input count=7");
    assert_eq!((ran.code, ran.stderr.matches("a.k3:3:").count()), (1, 1), "{ran:?}");
    assert!(ran.stderr.contains("The run is profiled up to its fault on line 3"), "{ran:?}");
}
