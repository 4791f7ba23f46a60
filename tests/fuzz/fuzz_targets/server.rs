//! A session on any text, with any edits, positions and stray bytes: each request gets one answer, and none is a bug.
//!
//! An input is the text up to its first NUL. The bytes after that are read four at a time, as steps.
#![no_main]

use std::io::Cursor;

use serde_json::{Value, json};

const URI: &str = "untitled:fuzz";
const INTERNAL_ERROR: &str = "\"code\":-32603";
const MOST_STEPS: usize = 12;
const REQUESTS: &[&str] = &[
    "inlayHint",
    "codeAction",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "completion",
    "documentSymbol",
    "semanticTokens/full",
    "semanticTokens/range",
    "formatting",
];
const INSERTIONS: &[&str] =
    &["", "x", "\n", "\r", "\r\n", "{", "}", ".", "\"", "move ", "ref ", "fn ", "é", "😀", "//"];

fn framed(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

fn message(id: Option<usize>, method: &str, params: Value) -> Vec<u8> {
    let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
    if let Some(id) = id {
        message["id"] = id.into();
    }
    framed(message.to_string().as_bytes())
}

fn range([_, line, column, length]: [u8; 4]) -> Value {
    let end = json!({"line": line % 32 + length / 64, "character": column % 48 + length % 8});
    json!({"start": {"line": line % 32, "character": column % 48}, "end": end})
}

fn change(version: usize, step: [u8; 4]) -> Vec<u8> {
    let change = json!({"range": range(step), "text": INSERTIONS[usize::from(step[0] / 2) % INSERTIONS.len()]});
    let params = json!({"textDocument": {"uri": URI, "version": version}, "contentChanges": [change]});
    message(None, "textDocument/didChange", params)
}

fn request(id: usize, method: &str, step: [u8; 4]) -> Vec<u8> {
    let params = json!({
        "textDocument": {"uri": URI},
        "position": range(step)["start"],
        "range": range(step),
        "newName": INSERTIONS[usize::from(step[3]) % INSERTIONS.len()],
        "context": {"diagnostics": [], "includeDeclaration": true, "triggerKind": 1},
        "options": {"tabSize": 4, "insertSpaces": true},
    });
    message(Some(id), &format!("textDocument/{method}"), params)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    let steps = rest.get(1..).unwrap_or_default().as_chunks::<4>().0.iter().copied().take(MOST_STEPS);
    let encoding = ["utf-8", "utf-16", "utf-32"][bytes.len() % 3];
    let capabilities = json!({"capabilities": {"general": {"positionEncodings": [encoding]}}});
    let document = json!({"uri": URI, "languageId": "sysm", "version": 0, "text": String::from_utf8_lossy(text)});
    let mut input = message(Some(0), "initialize", capabilities);
    input.extend(message(None, "textDocument/didOpen", json!({"textDocument": document})));
    input.extend(framed(rest));

    // A change cancels the requests before it, so the changes go first.
    let (changes, places): (Vec<_>, Vec<_>) = steps.partition(|step| step[0] % 2 == 0);
    input.extend((1..).zip(changes).flat_map(|(version, step)| change(version, step)));
    let everywhere = [1, 0, 0, u8::MAX];
    let asked = places.iter().chain([&everywhere]).flat_map(|&step| REQUESTS.iter().map(move |method| (method, step)));
    let requests: Vec<_> = (1..).zip(asked).map(|(id, (method, step))| request(id, method, step)).collect();
    input.extend(requests.concat());
    input.extend(message(Some(requests.len() + 1), "shutdown", Value::Null));

    let mut output = Vec::new();
    sysm_lsp::serve(
        Cursor::new(input),
        &mut output,
        sysm_base::host::Hosts { all: vec![&sysm_system_m::SystemM], default: 0 },
    )
    .unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(!output.contains(INTERNAL_ERROR), "{output}");
    for id in 1..=requests.len() {
        assert!(output.contains(&format!("\"id\":{id},")), "request {id} has no answer: {output}");
    }
});
