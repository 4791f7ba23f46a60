//! Hints, diagnostics, hover and code actions.

use serde_json::{Value, json};

use crate::editor::{Editor, URI, capable, frame, items, strings};

const TWO_COPIES: &str = "x = [1]\na = x\nb = x\n";

fn run_action(editor: &mut Editor, cursor: &str, title: &str) {
    let actions = editor.ask("codeAction", cursor);
    let action = items(&actions).iter().find(|action| action["title"] == title).unwrap_or_else(|| panic!("{actions}"));
    assert!(action.get("edit").is_none());
    let resolved = editor.result("codeAction/resolve", action.clone());
    editor.apply(&resolved["edit"]);
}

#[test]
fn a_hint_links_to_the_keeping_use_and_can_be_made_explicit() {
    let mut editor = Editor::new(TWO_COPIES);
    assert_eq!(editor.shown(), "x = [1]\na = <copy>x\nb = <move>x\n");
    let hints = editor.hints();
    assert_eq!(editor.describe(&hints[0]["label"][0]["location"]["range"]), "x@3");
    assert!(hints[1].get("textEdits").is_none(), "a move is proved on demand");
    let resolved = editor.result("inlayHint/resolve", hints[1].clone());
    editor.apply(&json!([hints[0]["textEdits"][0], resolved["textEdits"][0]]));
    assert_eq!(editor.shown(), "x = [1]\na = copy x\nb = move x\n");
    assert_eq!(editor.request("inlayHint/resolve", hints[1].clone())["error"]["code"], -32801);
}

#[test]
fn hints_keep_to_the_range_asked_for() {
    let mut editor = Editor::new(TWO_COPIES);
    let params = json!({"textDocument": {"uri": URI}, "range": editor.range(14, 20)});
    assert_eq!(strings(&editor.result("textDocument/inlayHint", params), "label"), ["move"]);
}

#[test]
fn only_values_known_to_be_scalars_lose_their_hints() {
    let shown = "supply p
n = 1; sum = n + p; flag = !p; size = len(p); for i in range(3) { n = i }
text = \"a\"; text = text + p; rich = 1; rich.a = 2; late = 1; early = <move>late; late = <copy>p
for item in <copy>p { y = <move>item }
mean = 0.5; mean += sqrt(p); found = has(p, 1); part = p[0]; letter = chr(n)
more = [mean, found, <move>part, <move>letter]
all = [n, sum, flag, size, <move>text, <move>rich, <move>early, <move>p]
";
    let text = shown.replace("<copy>", "").replace("<move>", "");
    assert_eq!(Editor::new(&text).shown(), shown);
    let mut editor = Editor::with(json!({}), json!({"inlayHints": {"scalars": true}}), &text);
    assert!(editor.shown().contains("[<move>n, <move>sum, <move>flag, <move>size,"));
}

#[test]
fn settings_are_pushed_and_pulled() {
    let workspace = json!({"workspace": {"configuration": true, "inlayHint": {"refreshSupport": true}}});
    let mut editor = Editor::with(workspace, json!({"sysm": {"inlayHints": {"moves": false}}}), TWO_COPIES);
    let answer_pull = |editor: &mut Editor, section: Value| {
        let pull = editor.receive(|message| message["method"] == "workspace/configuration");
        assert_eq!(pull["params"]["items"][0]["section"], "sysm");
        editor.write(frame(json!({"jsonrpc": "2.0", "id": pull["id"], "result": [section]})));
    };
    answer_pull(&mut editor, Value::Null);
    assert_eq!(editor.shown(), "x = [1]\na = <copy>x\nb = x\n");
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"inlayHints": {"copies": false}}}));
    editor.receive(|message| message["method"] == "workspace/inlayHint/refresh");
    assert_eq!(editor.shown(), TWO_COPIES);
    editor.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    answer_pull(&mut editor, json!({"inlayHints": {"moves": true, "copies": "nonsense"}}));
    assert_eq!(editor.shown(), "x = [1]\na = x\nb = <move>x\n");
}

#[test]
fn an_error_in_one_body_leaves_the_hints_of_the_others() {
    let shown =
        "fn a(x) { y = = x }\nfn b(x) { y = move x; return x }\nfn c(x) { return <move>x }\nz = []\nw = <move>z\n";
    let mut editor = Editor::new(&shown.replace("<move>", ""));
    assert_eq!(editor.shown(), shown);
    assert_eq!(strings(&editor.diagnostics(), "code"), ["syntax", "use-after-move"]);
}

#[test]
fn a_function_may_fill_the_file() {
    assert_eq!(Editor::new("fn f(x) { return x }").shown(), "fn f(x) { return <move>x }");
}

#[test]
fn the_move_behind_an_error_is_shown_and_can_become_a_copy() {
    for cursor in ["|x?", "mo|ve"] {
        let mut editor = Editor::new("x = [1]\ny = move x\nx?\n");
        let error = editor.diagnostics()[0].take();
        assert_eq!((editor.describe(&error["range"]), &error["severity"]), ("x@3".into(), &json!(1)));
        assert_eq!(editor.describe(&error["relatedInformation"][0]["location"]["range"]), "x@2");
        run_action(&mut editor, cursor, "Copy `x` on line 2 instead of moving it");
        assert_eq!(editor.text, "x = [1]\ny = copy x\nx?\n");
        assert_eq!(editor.diagnostics(), json!([]));
    }
}

#[test]
fn an_explicit_last_copy_can_be_moved_or_kept() {
    for (title, result) in [
        ("Move `x`", "x = [1]\r\ny = move x // why \r\n"),
        ("Keep this copy of `x`", "x = [1]\r\ny = copy x // why // sysm: keep\r\n"),
    ] {
        let mut editor = Editor::new("x = [1]\r\ny = copy x // why \r\n");
        let hint = editor.diagnostics()[0].take();
        assert_eq!((&hint["code"], &hint["severity"]), (&json!("last-copy"), &json!(4)));
        run_action(&mut editor, "copy |x", title);
        assert_eq!((editor.diagnostics(), &*editor.text), (json!([]), result));
    }
}

#[test]
fn fix_all_does_what_infer_does() {
    let mut editor = Editor::new("x = [1]\na = x\nf = fn[x](p) { return copy p }\n");
    let mut params = editor.params("|x = [1]");
    params["context"]["only"] = json!(["source.fixAll"]);
    let actions = editor.result("textDocument/codeAction", params.clone());
    assert_eq!(strings(&actions, "kind"), ["source.fixAll.sysm"]);
    let resolved = editor.result("codeAction/resolve", actions[0].clone());
    editor.apply(&resolved["edit"]);
    assert_eq!(editor.text, "x = [1]\na = x\nf = fn[move x](p) { return move p }\n");
    assert_eq!(editor.result("textDocument/codeAction", params), json!([]));
    assert_eq!(editor.ask("codeAction", "a = |x"), json!([]));
}

#[test]
fn a_client_with_no_capabilities_gets_plain_text_and_ready_edits() {
    let mut editor = Editor::with(json!({}), Value::Null, TWO_COPIES);
    assert_eq!((&editor.offer["positionEncoding"], &editor.offer["renameProvider"]), (&json!("utf-16"), &json!(true)));
    assert_eq!(editor.hints()[1]["textEdits"][0]["newText"], "move ");
    let value = "`copy x`\n`x` stays a copy: `x` is used on line 3, column 5";
    assert_eq!(editor.ask("hover", "a = |x")["contents"], json!({"kind": "plaintext", "value": value}));
    let actions = editor.ask("codeAction", "b = |x");
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.text, "x = [1]\na = x\nb = move x\n");
}

#[test]
fn a_client_without_action_literals_gets_commands() {
    let mut editor = Editor::with(json!({"workspace": {"applyEdit": true}}), Value::Null, TWO_COPIES);
    let command = editor.ask("codeAction", "b = |x")[0].take();
    assert_eq!(editor.offer["executeCommandProvider"]["commands"], json!([command["command"]]));
    editor.result("workspace/executeCommand", command);
    let request = editor.receive(|message| message["method"] == "workspace/applyEdit");
    editor.apply(&request["params"]["edit"]);
    assert_eq!(editor.text, "x = [1]\na = x\nb = move x\n");
}

#[test]
fn hover_on_a_function_gives_its_market() {
    let mut editor = Editor::new("fn f(a, b, c) { t = move a.x; return b }\nr = f(1, 2, 3)\ng = fn[r]() { r = 1 }\n");
    let value = "`fn f(a, b, c)`\n\nMarket: supply `{a, b, c}`; demand `{}`\n\n\
        The body supplies `{t}`, demands `{a.x, b}` and consumes `{a.x}`\n\nIts last copies could consume `{b}`";
    assert_eq!(editor.ask("hover", "|f(1")["contents"], json!({"kind": "markdown", "value": value}));
    assert!(editor.ask("hover", "f|n[")["contents"]["value"].as_str().unwrap().contains("demand `{<closure>}`"));
    assert_eq!(editor.ask("hover", "|2"), Value::Null);
}

#[test]
fn aliases_keep_copies_and_go_stale() {
    let shown = "fn f(ref a, fwd b) { return <copy>a }\nx = [1]\ny = ref x\nz = <copy>x\ny?\nw = f(ref z, <move>x)\n";
    let text = shown.replace("<copy>", "").replace("<move>", "");
    let mut editor = Editor::new(&text);
    assert_eq!(editor.shown(), shown);
    assert!(editor.ask("hover", "|f(ref z")["contents"]["value"].as_str().unwrap().starts_with("`fn f(ref a, fwd b)`"));
    assert_eq!(
        strings(&Editor::new(&(text + "y?\n").replace("z, x", "z, move x")).diagnostics(), "code"),
        ["stale-alias"]
    );
}

#[test]
fn every_encoding_and_line_ending_finds_the_same_sites() {
    for (encoding, column) in [("utf-8", 18), ("utf-16", 14), ("utf-32", 12)] {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}𝑥 = [1]{ending}𝑦 = [\"😀\",   𝑥]{ending}");
            let mut editor = Editor::with(capable(encoding), Value::Null, &text);
            assert_eq!(editor.hints()[0]["position"], json!({"line": 1, "character": column}));
            let definition = editor.ask("definition", "|𝑥]");
            assert_eq!(editor.describe(&definition[0]["range"]), "𝑥@1");
            run_action(&mut editor, "|𝑥]", "Move `𝑥`");
            assert_eq!(editor.shown(), text.replace("𝑥]", "move 𝑥]"));
        }
    }
}
