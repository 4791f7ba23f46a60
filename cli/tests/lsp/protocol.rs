//! The life cycle, bad messages, cancellation and outdated requests.

use serde_json::{Value, json};

use crate::editor::{Editor, URI, frame, items};

fn code(response: Value) -> Option<i64> {
    response["error"]["code"].as_i64()
}

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let mut editor = Editor::uninitialized();
    assert_eq!(code(editor.request("shutdown", Value::Null)), Some(-32002));
    assert_eq!(code(editor.request("initialize", json!(7))), Some(-32602));
    editor.result("initialize", json!({"capabilities": {}}));
    assert_eq!(code(editor.request("initialize", json!({}))), Some(-32600));
    assert_eq!(editor.result("shutdown", Value::Null), Value::Null);
    assert_eq!(code(editor.request("textDocument/hover", json!({}))), Some(-32600));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(), Some(0));
}

#[test]
fn leaving_without_shutdown_is_status_1() {
    let (mut exits, mut hangs_up) = (Editor::new(""), Editor::new(""));
    exits.notify("exit", Value::Null);
    hangs_up.write("Content-Length: 99999999999999\r\n\r\n{");
    hangs_up.hang_up();
    assert_eq!((exits.exit_code(), hangs_up.exit_code()), (Some(1), Some(1)));
}

#[test]
fn a_bad_message_gets_its_error_and_the_server_goes_on() {
    let mut editor = Editor::new("x = []\ny = x\n");
    for (bytes, id, expected) in [
        (frame("{\"id\": 1, ").into_bytes(), Value::Null, -32700),
        (b"Content-Length: 3\r\n\r\n\"\xff\"".into(), Value::Null, -32700),
        (b"Content-Length: many\r\n\r\n{}".into(), Value::Null, -32700),
        (frame("[]").into(), Value::Null, -32600),
        (frame(r#"{"id": "a", "method": 7}"#).into(), json!("a"), -32600),
        (frame(r#"{"id": "b", "method": "no/such"}"#).into(), json!("b"), -32601),
        (frame(r#"{"id": "c", "method": "textDocument/hover"}"#).into(), json!("c"), -32602),
    ] {
        editor.write(bytes);
        let response = editor.receive(|message| message.get("error").is_some());
        assert_eq!((response.get("id").cloned(), code(response)), (Some(id), Some(expected)));
    }
    assert_eq!(code(editor.request("textDocument/hover", json!({"textDocument": {"uri": URI}}))), Some(-32602));
    assert_eq!(code(editor.request("textDocument/hover", json!({"textDocument": {"uri": "a:b"}}))), Some(-32803));
    editor.notify("no/such", Value::Null);
    editor.send_changes(vec![json!({"range": {"start": -1}, "text": ""})]);
    editor.receive(|message| message["method"] == "window/logMessage");
    assert_eq!(editor.shown(), "x = []\ny = <move>x\n");
}

#[test]
fn half_a_surrogate_pair_keeps_positions_in_step() {
    let mut editor = Editor::new("");
    let params =
        json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"text": "x = \"HALF\"; y = x"}]});
    let message = json!({"method": "textDocument/didChange", "params": params}).to_string();
    editor.write(frame(message.replace("HALF", r"\ud83d")));
    editor.text = "x = \"?\"; y = x".into();
    assert_eq!(editor.shown(), "x = \"?\"; y = <move>x");
}

/// Sends a request that needs thousands of proofs, and `next` in the same write.
fn interrupted_by(next: Value) -> Option<i64> {
    let text: String = (0..5000).map(|i| format!("fn f{i}(x) {{ return x }}\n")).collect();
    let mut editor = Editor::with(json!({}), Value::Null, &text);
    let params = json!({"textDocument": {"uri": URI}, "range": editor.range(0, text.len())});
    editor.write(frame(json!({"id": 900, "method": "textDocument/inlayHint", "params": params})) + &frame(next));
    let response = editor.response(900);
    editor.result("shutdown", Value::Null);
    code(response)
}

#[test]
fn a_request_can_be_cancelled() {
    assert_eq!(interrupted_by(json!({"method": "$/cancelRequest", "params": {"id": 900}})), Some(-32800));
}

#[test]
fn no_answer_comes_from_an_old_version() {
    let params = json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"text": ""}]});
    for method in ["textDocument/didChange", "textDocument/didClose"] {
        assert_eq!(interrupted_by(json!({"method": method, "params": params})), Some(-32801));
    }
}

#[test]
fn closing_clears_the_diagnostics() {
    let mut editor = Editor::new("x?");
    assert_eq!(items(&editor.diagnostics()).len(), 1);
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
    let cleared = editor.receive(|message| message["method"] == "textDocument/publishDiagnostics");
    assert_eq!(cleared["params"], json!({"uri": URI, "diagnostics": []}));
}
