//! Messages as a person reads them. Each snapshot holds its input.

use crate::sandbox::{MOVABLE, Sandbox, USE_AFTER_MOVE};

fn output(command: &str, source: &str) -> String {
    Sandbox::with(&[("a.sysm", source)]).sysm(&format!("{command} a.sysm")).stdout
}

pub fn snapshot(name: &str, command: &str, source: &str) {
    let ran = Sandbox::with(&[("a.sysm", source)]).sysm(&format!("{command} a.sysm"));
    let session = format!("{source}\n$ sysm {command} a.sysm\n{}{}exit {}", ran.stdout, ran.stderr, ran.code);
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, session);
    });
}

#[test]
fn errors() {
    snapshot("field_of_moved", "check", "x = {a = [1]}\ny = move x\nx.a?\n");
    snapshot("previous_round", "check", "x = [1]\nfor i in range(3) {\n    i?\n    y = move x\n}\n");
    snapshot("one_branch", "check", "supply c, x\nif c {\n    y = move x\n}\nx?\n");
    snapshot("closure_market", "check", "f = fn[c = [1]]() { return move c }\n");
    snapshot("syntax", "check", "x = = 1\ny = 2\nz = (");
}

#[test]
fn a_built_in_that_is_passed_gets_the_closure_to_write() {
    snapshot(
        "built_in_passed",
        "check",
        "fn f(xs) { return map(xs, len) }\na = map([1], text)\nb = fold([1], 0, max)\n",
    );
    assert!(!output("check", "if true { text = 1 }\na = text\nmax += 1\n").contains("built-in"));
}

#[test]
fn an_element_is_no_place() {
    snapshot("element_bid", "check", "xs = [1]\ny = move xs[0].a\n");
    snapshot("element_syntax", "check", "xs = [1]\ny = move(xs[0])\nxs[0] = null\n");
}

#[test]
fn an_assignment_by_index_needs_the_whole_value() {
    snapshot("update_of_moved", "check", "xs = [1]\nys = move xs\nxs[0] = 2\n");
    snapshot("update_explained", "explain", "xs = [1]\nys = xs\nxs[0] = 2\n");
}

#[test]
fn hints() {
    snapshot("last_copy", "infer", MOVABLE);
}

#[test]
fn marks_line_up_under_tabs_and_wide_characters() {
    snapshot("wide", "check", "\t名前 = [\"日本\"]; y = move 名前;\t名前?\n");
}

#[test]
fn long_lines_are_cut() {
    let padding = "n = 1; ".repeat(30);
    snapshot("long_line", "check", &format!("x = [1]; {padding}y = move x; {padding}x?; {padding}\n"));
}

#[test]
fn how_a_file_was_saved_does_not_show() {
    let source = "x = [1]; y = move x\n\nx?\n";
    let plain = output("check", source);
    assert!(plain.contains("a.sysm:3:1"), "{plain}");
    for saved in [format!("\u{feff}{source}"), source.replace('\n', "\r\n"), source.replace('\n', "\r")] {
        assert_eq!(output("check", &saved), plain);
    }
}

#[test]
fn control_characters_are_never_printed() {
    let controls = "\u{1b}[2J\u{7}\u{9b}\u{202e}\u{2028}";
    let source = format!("x = [1]\ny = move x // {controls}\nx?\n{controls}\n");
    let formats = ["full", "concise", "json", "sarif", "github"].map(|name| format!("check --output-format {name}"));
    for command in formats.iter().map(String::as_str).chain(["explain"]) {
        let printed = output(command, &source);
        assert!(printed.contains("syntax"), "{printed}");
        assert!(!printed.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}', '\u{2028}']), "{printed:?}");
    }
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    assert!(!output("check", USE_AFTER_MOVE).contains('\u{1b}'));
    let coloured = output("check --color always", USE_AFTER_MOVE);
    assert!(coloured.contains('\u{1b}'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), output("check", USE_AFTER_MOVE));
}

#[test]
fn output_for_one_huge_line_grows_only_with_the_findings() {
    let count = 5000;
    let moves = (0..count).map(|i| format!("x{i} = [1]; y = move x{i}; "));
    let source: String = moves.chain((0..count).map(|i| format!("x{i}?; "))).collect();
    let printed = output("check", &source);
    assert_eq!(printed.matches("error[use-after-move]").count(), count);
    assert!(printed.len() < count * 2000);
}

#[test]
fn explain_prints_the_analysis_and_exits_as_check_does() {
    let sandbox = Sandbox::with(&[("good.sysm", "rows = [1]\ny = rows\nrows?\n"), ("bad.sysm", USE_AFTER_MOVE)]);
    let good = sandbox.sysm("explain good.sysm");
    assert!(good.code == 0 && good.stdout.contains("rows"), "{good:?}");
    let bad = sandbox.sysm("explain bad.sysm");
    assert!(bad.code == 1 && bad.stdout.contains("error[use-after-move]"), "{bad:?}");
}

#[test]
fn explain_says_which_lists_are_fused() {
    let program = "xs = []\nfor i in range(3) { xs = append(xs, i) }\n\
                   ys = []\nfor x in xs { ys = append(ys, x) }\nys?\n";
    let (fused, kept) = ("`xs` is fused into the loop on line 4", "`ys` stays: it is printed (line 5)");
    assert!(output("explain", program).ends_with(&format!("     1 | {fused}\n     3 | {kept}\n")));
    assert_eq!(output("explain --lists", program), format!("a.sysm:1:1: {fused}\na.sysm:3:1: {kept}\n"));
    let json = Sandbox::with(&[("a.sysm", program)]).sysm("explain --lists --output-format json a.sysm:3").stdout;
    let lists: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
    assert!(matches!(&lists[..], [list] if list["verdict"] == "stays" && list["message"] == kept), "{json}");
}
