//! A client of the real binary, with its own copy of one document and its own way of counting positions.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

pub const URI: &str = "untitled:Untitled-1";

/// A test that waits for a message which never comes fails after this long, and doesn't hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// A client that has everything, and counts in `encoding`.
pub fn capable(encoding: &str) -> Value {
    json!({
        "general": {"positionEncodings": [encoding]},
        "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}},
        "textDocument": {
            "hover": {"contentFormat": ["markdown", "plaintext"]},
            "publishDiagnostics": {"relatedInformation": true},
            "inlayHint": {"resolveSupport": {"properties": ["textEdits"]}},
            "codeAction": {
                "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
                "dataSupport": true,
                "resolveSupport": {"properties": ["edit"]},
            },
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "rename": {"prepareSupport": true},
        },
    })
}

pub fn frame(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

pub fn strings<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn read_message(pipe: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    (0..2).try_for_each(|_| pipe.read_line(&mut header).ok().filter(|&length| length > 0).map(drop))?;
    let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
    pipe.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

pub struct Editor {
    server: Child,
    output: Receiver<Value>,
    unread: VecDeque<Value>,
    last_id: i32,
    pub offer: Value,
    pub text: String,
    pub version: i32,
}

impl Editor {
    pub fn uninitialized() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sysm"));
        let mut server = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut pipe, (sender, output)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::sync_channel(0));
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut pipe)).try_for_each(|it| sender.send(it)));
        let (unread, last_id, offer, text, version) = Default::default();
        Editor { server, output, unread, last_id, offer, text, version }
    }

    pub fn with(capabilities: Value, options: Value, text: &str) -> Self {
        let mut editor = Editor::uninitialized();
        let params = json!({"capabilities": capabilities, "initializationOptions": options});
        editor.offer = editor.result("initialize", params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor.open(text);
        editor
    }

    pub fn new(text: &str) -> Self {
        Editor::with(capable("utf-16"), Value::Null, text)
    }

    pub fn open(&mut self, text: &str) {
        (self.text, self.version) = (text.into(), self.version + 1);
        let item = json!({"uri": URI, "languageId": "sysm", "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(frame(json!({"jsonrpc": "2.0", "method": method, "params": params})));
    }

    /// The first message, read already or not, that is `wanted`.
    pub fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&wanted) {
                return self.unread.remove(index).unwrap();
            }
            let message = self.read();
            self.unread.push_back(message);
        }
    }

    /// Takes the messages that have been read and are `wanted`.
    pub fn received(&mut self, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let (taken, left): (Vec<_>, Vec<_>) = self.unread.drain(..).partition(wanted);
        self.unread = left.into();
        taken
    }

    fn read(&mut self) -> Value {
        self.output.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error}, after {:?}", self.unread.back()))
    }

    pub fn response(&mut self, id: i32) -> Value {
        self.receive(|message| message["id"] == id && message.get("method").is_none())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.write(frame(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})));
        self.response(self.last_id)
    }

    pub fn result(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{method} on {:?}: {response}", self.text)).clone()
    }

    /// The parameters for a request at `offset`, with whatever any request wants besides.
    pub fn params_at(&self, offset: usize) -> Value {
        json!({
            "textDocument": {"uri": URI},
            "position": self.position(offset),
            "range": self.range(offset, offset),
            "context": {"diagnostics": [], "includeDeclaration": true, "triggerKind": 1},
            "options": {"tabSize": 4, "insertSpaces": true},
        })
    }

    /// The same, at the `|` of a piece of the text.
    pub fn params(&self, cursor: &str) -> Value {
        let start = self.text.find(&cursor.replacen('|', "", 1)).unwrap_or_else(|| panic!("no {cursor}"));
        self.params_at(start + cursor.find('|').unwrap())
    }

    pub fn ask(&mut self, feature: &str, cursor: &str) -> Value {
        self.result(&format!("textDocument/{feature}"), self.params(cursor))
    }

    pub fn hints(&mut self) -> Value {
        let params = json!({"textDocument": {"uri": URI}, "range": self.range(0, self.text.len())});
        self.result("textDocument/inlayHint", params)
    }

    /// The text as it is shown, with each hint in angle brackets.
    pub fn shown(&mut self) -> String {
        let mut shown = self.text.clone();
        for hint in items(&self.hints()).iter().rev() {
            let label = hint["label"].as_str().or(hint["label"][0]["value"].as_str()).unwrap();
            shown.insert_str(self.offset(&hint["position"]), &format!("<{label}>"));
        }
        shown
    }

    pub fn diagnostics(&mut self) -> Value {
        let version = self.version;
        let published = self.receive(|message| message["params"]["version"] == version);
        published["params"]["diagnostics"].clone()
    }

    /// Edits this side's text, and gives the change to send.
    pub fn splice(&mut self, start: usize, end: usize, text: &str) -> Value {
        let change = json!({"range": self.range(start, end), "text": text});
        self.text.replace_range(start..end, text);
        change
    }

    pub fn send_changes(&mut self, changes: Vec<Value>) {
        self.version += 1;
        let document = json!({"uri": URI, "version": self.version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    /// Applies text edits or a workspace edit.
    pub fn apply(&mut self, edit: &Value) {
        let edits = match edit.pointer("/documentChanges/0") {
            Some(change) => {
                assert_eq!(change["textDocument"], json!({"uri": URI, "version": self.version}));
                &change["edits"]
            }
            None => edit.get("changes").map_or(edit, |changes| &changes[URI]),
        };
        let changes = items(edits).iter().rev().map(|edit| {
            let (start, end) = (self.offset(&edit["range"]["start"]), self.offset(&edit["range"]["end"]));
            self.splice(start, end, edit["newText"].as_str().unwrap())
        });
        let changes = changes.collect();
        self.send_changes(changes);
    }

    /// Each offset that a position can name, with its line and column.
    pub fn positions(&self) -> impl Iterator<Item = (usize, (usize, usize))> {
        let (mut line, mut column) = (0, 0);
        let encoding = self.offer["positionEncoding"].as_str().unwrap();
        self.text.char_indices().chain([(self.text.len(), ' ')]).filter_map(move |(offset, character)| {
            if character == '\n' && self.text[..offset].ends_with('\r') {
                return None;
            }
            let here = (offset, (line, column));
            match (character, encoding) {
                ('\r' | '\n', _) => (line, column) = (line + 1, 0),
                (_, "utf-8") => column += character.len_utf8(),
                (_, "utf-16") => column += character.len_utf16(),
                _ => column += 1,
            }
            Some(here)
        })
    }

    pub fn position(&self, offset: usize) -> Value {
        let (_, (line, character)) = self.positions().find(|&(at, _)| at == offset).unwrap();
        json!({"line": line, "character": character})
    }

    pub fn offset(&self, position: &Value) -> usize {
        let found =
            self.positions().find(|&(_, (line, column))| position["line"] == line && position["character"] == column);
        found.unwrap_or_else(|| panic!("{position} is not in {:?}", self.text)).0
    }

    pub fn range(&self, start: usize, end: usize) -> Value {
        json!({"start": self.position(start), "end": self.position(end)})
    }

    /// A range as its text and its line from 1, such as `x@3`.
    pub fn describe(&self, range: &Value) -> String {
        let text = &self.text[self.offset(&range["start"])..self.offset(&range["end"])];
        format!("{text}@{}", range["start"]["line"].as_u64().unwrap() + 1)
    }

    pub fn exit_code(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    pub fn hang_up(&mut self) {
        self.server.stdin.take();
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
