//! The figures, in the terminal and as JSON.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TWO_COPIES};

const IMPLICIT_COPIES: &str = "\
fn owns(xs) { return len(xs) }
fn tags(fwd r) { r.tag = 1; r.other = 2 }
xs = range(4)
for i in range(3) { owns(ref xs) }
r = {a = [1]}
tags(ref r)
";

fn variants(text: &str) -> Vec<Value> {
    let ran = Sandbox::with(&[]).pipe("sysm", "profile - --output-format json", text);
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["variants"].as_array().unwrap().clone()
}

/// The chosen members of each element.
fn pick(array: &Value, members: &[&str]) -> Value {
    let row = |element: &Value| members.iter().map(|&member| element[member].clone()).collect::<Value>();
    array.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_terminal_shows_the_variants_side_by_side() {
    let ran = Sandbox::with(&[("a.sysm", TWO_COPIES)]).sysm("profile a.sysm");
    // Nothing is freed, so n cells have a load of 1 + 2 + … + n.
    let expected = "\
written  canonical  inferred  refs  totals
      8          8         4     0  cells copied
     12         12         8     4  peak cells
     78         78        36    10  memory load
     12         12         8     4  cells allocated
      2          2         1     0  copies
      0          0         1     0  moves

written  canonical  inferred  refs  cells copied, by site
      4          4         4     0  a.sysm:2:6: `xs` stays a copy: `xs` is used on line 3, column 6
      4          4         0     0  a.sysm:3:6: `xs` can be a move: it is not used again
";
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, expected, ""));
}

#[test]
fn json_has_the_timeline_and_the_lifetimes() {
    let inferred = &variants(TWO_COPIES)[2];
    assert_eq!(inferred["timeline"], json!({"interval": 1, "peaks": [1, 2, 3, 4, 5, 6, 7, 8]}));
    assert_eq!(
        inferred["lifetimes"],
        json!({"list": [0, 0, 1, 1], "record": [], "string": [], "closure": [], "dict": []})
    );
    assert_eq!((&inferred["memory_load"], &inferred["fault"]), (&json!(36), &Value::Null));
}

#[test]
fn implicit_copies_have_sites() {
    let sites = &variants(IMPLICIT_COPIES)[0]["sites"];
    let expected = json!([
        ["xs", 4, 3, 15, "is copied on entry: the parameter that gets this `ref` owns its value"],
        ["r.tag", 2, 1, 3, "is the first change to a `fwd` parameter, which is copied whole"],
    ]);
    assert_eq!(pick(sites, &["name", "line", "copies", "cells_copied", "reason"]), expected);
}

#[test]
fn a_copy_within_the_library_is_charged_to_its_call() {
    let text = |ask| format!("n = [1]; m = n; kept = filter([[1], [2, 3]], fn({ask} x) {{ return len(x) > 1 }})");
    let members = ["name", "column", "copies", "cells_copied", "reason"];
    let advice = "copies each element for a function that owns its parameter; `fn(ref x)` avoids that";
    let owning = variants(&text(""));
    assert_eq!(pick(&owning[0]["sites"], &members)[0], json!(["filter", 24, 2, 5, advice]));
    assert_eq!(pick(&owning[2]["sites"], &members), json!([["filter", 24, 2, 5, advice]]));
    let aliasing = variants(&text("ref"));
    assert_eq!(aliasing[2]["sites"], json!([]));
    let within = "is written in System M, and makes these copies within itself";
    assert_eq!(pick(&aliasing[1]["sites"], &members)[0], json!(["filter", 24, 2, 5, within]));
}

#[test]
fn a_dict_has_a_lifetime_and_is_copied_with_its_keys() {
    let written = &variants(r#"d = dict(); d["a"] = [1]; e = d"#)[0];
    assert_eq!((&written["cells_copied"], &written["lifetimes"]["dict"]), (&json!(4), &json!([0, 0, 1, 1])));
}

#[test]
fn an_inferred_site_is_placed_in_the_text_as_written() {
    let inferred = &variants("a = [1]; b = [2, 3]; c = [a, copy(b), b]; c?")[2];
    assert_eq!(pick(&inferred["sites"], &["name", "column", "end_column", "cells_copied"]), json!([["b", 35, 36, 3]]));
}

#[test]
fn each_variant_agrees_with_run_and_its_sites_sum_to_its_total() {
    let examples = [include_str!("../../../examples/queue.sysm"), include_str!("../../../examples/event_loop.sysm")];
    let sandbox = Sandbox::with(&[]);
    for text in [TWO_COPIES, IMPLICIT_COPIES].into_iter().chain(examples) {
        let inferred = |flags| sandbox.pipe("sysm", &format!("infer --write - {flags}"), text).stdout;
        let runs = [(text.into(), ""), (text.into(), "--canonical"), (inferred(""), ""), (inferred("--refs"), "")];
        let variants = variants(text);
        assert_eq!(variants.len(), runs.len());
        for (variant, (text, flags)) in variants.iter().zip(runs) {
            let stats = sandbox.pipe("sysm", &format!("run - --stats {flags}"), &text).stderr;
            let stats: Value = serde_json::from_str(&stats).unwrap();
            for member in ["steps", "copies", "moves", "cells_copied", "peak_cells"] {
                assert_eq!(variant[member], stats[member], "{member} of {}", variant["name"]);
            }
            let sites = variant["sites"].as_array().unwrap();
            let cells: Vec<u64> = sites.iter().map(|site| site["cells_copied"].as_u64().unwrap()).collect();
            assert_eq!(cells.iter().sum::<u64>(), stats["cells_copied"]);
            assert!(cells.iter().rev().is_sorted() && sites.iter().all(|site| site["reason"] != ""), "{sites:?}");
        }
    }
}

#[test]
fn only_json_lists_every_site() {
    let text = format!("x = [1]\n{}", "y = x\n".repeat(23));
    assert_eq!(variants(&text)[0]["sites"].as_array().unwrap().len(), 23);
    let shown = Sandbox::with(&[]).pipe("sysm", "profile -", &text).stdout;
    assert_eq!(shown.matches("<stdin>:").count(), 20);
    assert!(shown.contains("and 3 more sites"), "{shown}");
}
