//! Definitions, references, rename, completion, symbols, semantic tokens and formatting.

use serde_json::{Value, json};
use sysm_calculus::library;

use crate::editor::{Editor, items, strings};

fn places(editor: &mut Editor, feature: &str, cursor: &str) -> Vec<String> {
    items(&editor.ask(feature, cursor)).iter().map(|found| editor.describe(&found["range"])).collect()
}

fn rename(text: &str, cursor: &str, new: &str) -> Result<String, String> {
    let mut editor = Editor::new(text);
    let mut params = editor.params(cursor);
    params["newName"] = new.into();
    let response = editor.request("textDocument/rename", params);
    editor.apply(response.get("result").ok_or_else(|| response["error"]["message"].as_str().unwrap().to_owned())?);
    assert_eq!(editor.diagnostics(), json!([]));
    Ok(editor.text.clone())
}

#[test]
fn definitions_and_references_respect_scope() {
    let mut editor = Editor::new("x = {k = 1}\nfn f(x) {\nreturn x.k }\ny = f(x)\nx = 2\n");
    assert_eq!(places(&mut editor, "definition", "return |x"), ["x@2"]);
    assert_eq!(places(&mut editor, "definition", "y = |f"), ["f@2"]);
    assert_eq!(places(&mut editor, "definition", "x.|k"), ["k@1"]);
    assert_eq!(places(&mut editor, "references", "y = f(x|)"), ["x@1", "x@4", "x@5"]);
    let kinds: Vec<_> =
        items(&editor.ask("documentHighlight", "|x = 2")).iter().map(|each| each["kind"].clone()).collect();
    assert_eq!(kinds, [3, 2, 3]);
    let mut params = editor.params("fn |f");
    params["context"]["includeDeclaration"] = false.into();
    assert_eq!(items(&editor.result("textDocument/references", params)).len(), 1);
}

#[test]
fn names_are_found_within_indices_and_updates() {
    let mut editor = Editor::new("i = 0; xs = [{n = 1}]\nxs[i].n += xs[i].n\ni += 1\nxs[i].n?\nxs[0].n = 2\n");
    assert_eq!(places(&mut editor, "references", "|i = 0"), ["i@1", "i@2", "i@2", "i@3", "i@4"]);
    assert_eq!(places(&mut editor, "references", "|xs[0]"), ["xs@1", "xs@2", "xs@2", "xs@4", "xs@5"]);
    assert_eq!(places(&mut editor, "definition", "|i += 1"), ["i@1"]);
    assert_eq!(places(&mut editor, "definition", ".|n?"), ["n@1", "n@5"]);
    let kinds: Vec<_> =
        items(&editor.ask("documentHighlight", ".|n?")).iter().map(|each| each["kind"].clone()).collect();
    assert_eq!(kinds, [3, 3, 2, 2, 3]);
}

#[test]
fn every_built_in_function_is_offered_described_and_coloured() {
    let grammar = include_str!("../../../editors/vscode/syntaxes/sysm.tmLanguage.json");
    let mut editor = Editor::new("");
    let offered = editor.ask("completion", "|");
    for (name, _) in library::arities() {
        assert!(strings(&offered, "label").contains(&name), "{name}");
        assert!(grammar.split(['(', '|', ')']).any(|word| word == name), "{name}");
        editor.open(&format!("x = {name}()"));
        let hover = editor.ask("hover", "x = |")["contents"]["value"].to_string();
        assert!(hover.contains(&format!("{name}(")) && !hover.contains(['*', '†', '#']), "{name}: {hover}");
    }
    editor.open("x = find([], 1)\nfn f(find) { find() }");
    let hover = editor.ask("hover", "x = |")["contents"]["value"].to_string();
    assert!(hover.contains("`find(xs, x)`: the index of the first element that equals `x`"), "{hover}");
    assert!(hover.contains("`find(s, part)`: "), "{hover}");
    assert_eq!(editor.ask("hover", "{ |find"), Value::Null);
}

#[test]
fn rename_changes_one_variable_or_function() {
    for (text, cursor, result) in [
        ("supply x\ndemand x.a\nfn f(x) { x? }", "supply |x", "supply y\ndemand y.a\nfn f(x) { x? }"),
        ("fn f() { f() }\nfn g(f, y) { f() }\nf()", "fn |f", "fn y() { y() }\nfn g(f, y) { f() }\ny()"),
        ("x = 1\nf = fn[x]() { x? }", "|x = 1", "y = 1\nf = fn[x = y]() { x? }"),
        ("x = 1\nf = fn[move x]() { x? }", "|x = 1", "y = 1\nf = fn[x = move y]() { x? }"),
        ("x = 1\nf = fn s[move x]() { x?; s.x? }", "{ |x?", "x = 1\nf = fn s[y = move x]() { y?; s.y? }"),
        ("x = 1\nf = fn[x]() { g = fn[x]() { x? } }", "g = fn[|x", "x = 1\nf = fn[y = x]() { g = fn[x = y]() { x? } }"),
        ("x = 1\nf = fn[g = fn[x]() {}, x]() {}", "|x = 1", "y = 1\nf = fn[g = fn[x = y]() {}, x = y]() {}"),
        ("x = {x = 1}\nx.x?", "|x = {", "y = {x = 1}\ny.x?"),
        ("x = [0]\nx[x[0]] += 1\nx[0].x?", "|x = [", "y = [0]\ny[y[0]] += 1\ny[0].x?"),
        ("for key in entries(dict()) { key.key? }", "for |key", "for y in entries(dict()) { y.key? }"),
        ("fn map() {}\nmap()", "fn |map", "fn y() {}\ny()"),
        ("fn f(text) { text() }\nt = text(1)", "f(|text", "fn f(y) { y() }\nt = text(1)"),
        ("x = 1x += 2", "|x = 1", "y = 1 y += 2"),
    ] {
        assert_eq!(rename(text, cursor, "y").as_deref(), Ok(result));
    }
}

#[test]
fn rename_refuses_what_could_change_the_program() {
    for (text, cursor, new, reason) in [
        ("x = 1", "|x", "move", "reserved"),
        ("x = 1", "|x", "a b", "not an identifier"),
        ("x = 1; y = 2", "|x", "y", "in use"),
        ("x = len([])", "|x", "len", "in use"),
        ("fn f() {}\nx = f()", "|x", "f", "in use"),
        ("fn f() {}\nfn g() {}", "|f()", "g", "in use"),
        ("fn f() {}\nfn g(y) { f() }", "|f()", "y", "in use"),
        ("f = fn[c = 1]() {}\nf.c?", "[|c", "d", "may reach"),
        ("x = len([])", "|len", "y", "built-in"),
        ("x = text(1)", "|text", "y", "built-in"),
        ("x = abs(1)", "|abs", "y", "built-in"),
        ("x = abs(1)", "|x", "abs", "in use"),
        ("fn f() {}\nfn g() { text(1) }", "|f()", "text", "in use"),
        ("x = show(1)", "|show", "text", "built-in"),
        ("fn f() {}\nfn g() { h() }", "|h()", "f", "in use"),
        ("fs = [fn[c = 1]() {}]\nfs[0].c += 1", "[|c", "d", "may reach"),
        ("x = entries(dict())[0].key", "|key", "y", "field"),
        ("x = {a = 1}", "|a", "y", "field"),
        ("x = 1\ny = = x", "|x", "z", "syntax error"),
    ] {
        let refusal = rename(text, cursor, new).unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
    let mut editor = Editor::new("rows = 1");
    let range = editor.ask("prepareRename", "ro|ws");
    assert_eq!(editor.describe(&range), "rows@1");
}

#[test]
fn completion_offers_what_is_in_scope() {
    let mut editor = Editor::new("outer = 1 // note\nfn f(inner) {\n    local = 1\n    y = lo +\n}\n");
    let offered = editor.ask("completion", "lo| +");
    let names = strings(&offered, "label");
    assert!(["inner", "local", "f", "append", "move"].iter().all(|name| names.contains(name)), "{names:?}");
    assert!(!names.contains(&"outer"));
    assert_eq!(editor.ask("completion", "no|te"), json!([]));
}

#[test]
fn completion_offers_fields_after_a_dot() {
    let records = "r = {a = {deep = 1}, b = 2}\nr.c = 3\nq = {other = 1}\n";
    for (rest, fields) in [
        ("x = r.|", &["a", "b", "c"][..]),
        ("r.|\nnext = 1", &["a", "b", "c"]),
        ("r.d += 1\nx = r.|", &["a", "b", "c", "d"]),
        ("x = [r][0].|", &["a", "b", "c", "deep", "other"]),
        ("x = 1.|", &[]),
        ("x = r.a.d|", &["deep"]),
        ("f = fn s[k = 1]() { x = s.| }", &["k"]),
        ("fn f(p) { return p.| }", &["a", "b", "c", "deep", "other"]),
    ] {
        let marked = [records, rest].concat();
        let mut editor = Editor::new(&marked.replace('|', ""));
        assert_eq!(strings(&editor.ask("completion", &marked), "label"), fields, "{rest}");
    }
}

#[test]
fn symbols_are_nested_where_the_client_allows() {
    let text = "fn f(a) { b = a }\ng = fn(c) {}\nx = 1\n";
    let nested = Editor::new(text).ask("documentSymbol", "|");
    assert_eq!(strings(&nested, "name"), ["f", "g", "x"]);
    assert_eq!(strings(&nested[0]["children"], "name"), ["a", "b"]);
    let flat = Editor::with(json!({}), Value::Null, text).ask("documentSymbol", "|");
    assert_eq!(strings(&flat, "name"), ["f", "a", "b", "g", "c", "x"]);
    assert_eq!((&flat[4]["containerName"], &flat[3]["kind"]), (&json!("g"), &json!(12)));
}

#[test]
fn semantic_tokens_classify_each_word() {
    let mut editor = Editor::new("fn f(p) { // 😀\n  v = [\"😀\", len(p.if), 7, abs(2e-3)[0].x]; v += 1 }");
    let data: Vec<usize> = serde_json::from_value(editor.ask("semanticTokens/full", "|")["data"].take()).unwrap();
    let (mut line, mut column, mut found) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let range = json!({"start": {"line": line, "character": column}, "end": {"line": line, "character": column + token[2]}});
        let kind = editor.offer["semanticTokensProvider"]["legend"]["tokenTypes"][token[3]].as_str().unwrap();
        found.push(format!("{} {kind} {}", editor.describe(&range), token[4]));
    }
    let expected = "fn@1 keyword 0, f@1 function 1, p@1 parameter 1, // 😀@1 comment 0, v@2 variable 1, =@2 operator 0, \
        \"😀\"@2 string 0, len@2 function 2, p@2 parameter 0, if@2 property 0, 7@2 number 0, \
        abs@2 function 2, 2e-3@2 number 0, 0@2 number 0, x@2 property 0, v@2 variable 0, +=@2 operator 0, \
        1@2 number 0";
    assert_eq!(found.join(", "), expected);
    assert_eq!(editor.ask("semanticTokens/range", "l|en")["data"], json!([1, 13, 3, 3, 2]));
}

#[test]
fn formatting_keeps_line_endings_and_leaves_broken_text_alone() {
    let mut editor = Editor::new("a = 1\r\nb=[ 2 ]\r\nc = 3\r\n");
    let edits = editor.ask("formatting", "|");
    assert_eq!(editor.describe(&edits[0]["range"]), "b=[ 2 ]\r\n@2");
    editor.apply(&edits);
    assert_eq!((editor.ask("formatting", "|"), &*editor.text), (json!([]), "a = 1\r\nb = [2]\r\nc = 3\r\n"));
    for broken in ["a = = 1".into(), format!("a = {}", "[".repeat(300))] {
        editor.open(&broken);
        assert_eq!(editor.ask("formatting", "|"), Value::Null);
        assert_eq!(editor.diagnostics()[0]["code"], "syntax");
    }
}
