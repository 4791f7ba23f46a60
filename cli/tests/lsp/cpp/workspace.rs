//! A project on the disk, with an editor that has some of its files open.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::editor::{Editor, capable, items};
use crate::sandbox::Sandbox;

pub struct Workspace {
    pub disk: Sandbox,
    pub editor: Editor,
    /// The text and the version of each open file.
    open: BTreeMap<String, (String, i32)>,
}

/// Writes a database that builds each source among `files`.
pub fn write_database<'f>(disk: &Sandbox, files: impl IntoIterator<Item = &'f str>) {
    let entry =
        |name| json!({"directory": disk.path(""), "file": name, "command": format!("c++ -std=c++17 -c {name}")});
    let entries = Vec::from_iter(files.into_iter().filter(|name| name.ends_with(".cpp")).map(entry));
    disk.write("build/compile_commands.json", json!(entries).to_string());
}

impl Workspace {
    /// Its client waits for each answer, however long that takes.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let disk = Sandbox::with(files);
        write_database(&disk, files.iter().map(|&(name, _)| name));
        Workspace::on(disk, |_| {})
    }

    pub fn on(disk: Sandbox, adjust: impl FnOnce(&mut Value)) -> Self {
        let (mut editor, mut capabilities) = (Editor::uninitialized(), capable("utf-16"));
        capabilities["experimental"] = json!({"sysm": {"status": true}});
        adjust(&mut capabilities);
        let root = format!("file://{}", disk.path("").display());
        editor.result("initialize", json!({"capabilities": capabilities, "rootUri": root}));
        editor.notify("initialized", json!({}));
        Workspace { disk, editor, open: BTreeMap::new() }
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.disk.path("").canonicalize().unwrap().join(name).display())
    }

    /// As an editor would show it, open or not.
    pub fn text(&self, name: &str) -> String {
        let on_disk = || self.disk.read(name).trim_start_matches('\u{feff}').to_owned();
        self.open.get(name).map_or_else(on_disk, |(text, _)| text.clone())
    }

    pub fn open(&mut self, name: &str) {
        let text = self.text(name);
        let item = json!({"uri": self.uri(name), "languageId": "cpp", "version": 1, "text": text});
        self.open.insert(name.into(), (text, 1));
        self.editor.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn close(&mut self, name: &str) {
        self.open.remove(name);
        self.editor.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn set_text(&mut self, name: &str, text: String) {
        let version = self.open[name].1 + 1;
        let params =
            json!({"textDocument": {"uri": self.uri(name), "version": version}, "contentChanges": [{"text": text}]});
        self.open.insert(name.into(), (text, version));
        self.editor.notify("textDocument/didChange", params);
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert!(text.contains(old), "no {old:?} in {text}");
        self.set_text(name, text.replacen(old, new, 1));
    }

    pub fn hints(&mut self, name: &str) -> Vec<Value> {
        let params = json!({"textDocument": {"uri": self.uri(name)}, "range": range(&self.text(name), None)});
        items(&self.editor.result("textDocument/inlayHint", params)).to_vec()
    }

    /// Each hint's label with the name that it stands before, such as `move s`.
    pub fn labels(&mut self, name: &str) -> Vec<String> {
        let (hints, text) = (self.hints(name), self.text(name));
        let describe = |hint: &Value| {
            let rest = &text[offset(&text, &hint["position"])..];
            format!("{} {}", label(hint), rest.split(|it: char| !it.is_alphanumeric()).next().unwrap())
        };
        hints.iter().map(describe).collect()
    }

    /// The actions at the `|` of a piece of the text, or else those that fix the whole file.
    pub fn actions(&mut self, name: &str, cursor: Option<&str>) -> Vec<Value> {
        let only = cursor.is_none().then_some(["source.fixAll"]);
        let (document, range) = (json!({"uri": self.uri(name)}), range(&self.text(name), cursor));
        let params = json!({"textDocument": document, "range": range, "context": {"diagnostics": [], "only": only}});
        items(&self.editor.result("textDocument/codeAction", params)).to_vec()
    }

    /// Makes the edit of an action, and says whether the server gave one.
    pub fn run(&mut self, action: &Value) -> bool {
        let response = self.editor.request("codeAction/resolve", action.clone());
        response.pointer("/result/edit").is_some_and(|edit| self.apply(edit))
    }

    pub fn fix_all(&mut self, name: &str) {
        for action in self.actions(name, None) {
            assert!(self.run(&action));
        }
    }

    /// Clicks a hint, and says whether that made an edit.
    pub fn accept(&mut self, hint: &Value) -> bool {
        let resolved = self.editor.result("inlayHint/resolve", hint.clone());
        assert!(resolved.get("textEdits").is_none(), "a client would apply these to any text: {resolved}");
        self.execute(&resolved["label"][0]["command"])
    }

    pub fn execute(&mut self, command: &Value) -> bool {
        let response = self.editor.request("workspace/executeCommand", command.clone());
        response.get("error").is_none() && {
            let request = self.editor.receive(|message| message["method"] == "workspace/applyEdit");
            self.apply(&request["params"]["edit"])
        }
    }

    /// Ignores the versions, as a careless client would.
    fn apply(&mut self, edit: &Value) -> bool {
        let versioned = edit["documentChanges"].as_array().into_iter().flatten();
        let versioned = versioned.map(|change| (change["textDocument"]["uri"].as_str().unwrap(), &change["edits"]));
        let plain = edit["changes"].as_object().into_iter().flatten().map(|(uri, edits)| (uri.as_str(), edits));
        let mut is_edited = false;
        for (uri, edits) in versioned.chain(plain) {
            let name = uri.strip_prefix(&self.uri("")).unwrap();
            if !self.open.contains_key(name) {
                self.open(name);
            }
            let (old, mut text) = (self.text(name), self.text(name));
            for edit in items(edits).iter().rev() {
                let [start, end] = ["start", "end"].map(|end| offset(&old, &edit["range"][end]));
                text.replace_range(start..end, edit["newText"].as_str().unwrap());
            }
            is_edited |= text != old;
            self.set_text(name, text);
        }
        is_edited
    }

    /// Waits until the status of `name` has this text, and gives it.
    pub fn await_status(&mut self, name: &str, text: &str) -> Value {
        let uri = self.uri(name);
        let is_it =
            |it: &Value| it["method"] == "sysm/status" && it["params"]["uri"] == uri && it["params"]["text"] == text;
        self.editor.receive(is_it)["params"].take()
    }

    /// Waits until the whole project has been proved as it now is. No site is at the offset that this asks for.
    pub fn await_proof(&mut self, name: &str) {
        let ticket = json!({"uri": self.uri(name), "revision": 0, "subject": "FixAll"});
        self.editor.request("codeAction/resolve", json!({"title": "", "data": ticket}));
    }

    /// Those that were last published for `name`, once it has been proved.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.await_proof(name);
        let uri = self.uri(name);
        let published = self.editor.received(|it| it["params"]["uri"] == uri && it["params"]["diagnostics"].is_array());
        items(&published.last().expect("none were published")["params"]["diagnostics"]).to_vec()
    }

    /// The offsets of the edits that the hints of `name` offer.
    pub fn offered(&mut self, name: &str) -> Vec<usize> {
        let (hints, text) = (self.hints(name), self.text(name));
        hints.iter().filter(|hint| label(hint) != "copy").map(|hint| offset(&text, &hint["position"])).collect()
    }

    /// The same for `sysm infer`, once every open file is saved.
    pub fn inferred(&self, name: &str) -> Vec<usize> {
        self.open.iter().for_each(|(name, (text, _))| self.disk.write(name, text));
        let ran = self.disk.sysm("infer . --output-format json");
        assert!(ran.code < 2, "{ran:?}\n{}", self.text(name));
        let findings: Value = serde_json::from_str(&ran.stdout).unwrap();
        let edits = items(&findings).iter().filter(|it| it["file"] == name && it["severity"] == "hint");
        edits.map(|finding| finding["start_byte"].as_u64().unwrap() as usize).collect()
    }
}

pub fn label(hint: &Value) -> String {
    let parts =
        hint["label"].as_array().map(|parts| parts.iter().map(|part| part["value"].as_str().unwrap()).collect());
    parts.unwrap_or_else(|| hint["label"].as_str().unwrap().into())
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start + String::from_utf16(&Vec::from_iter(text[start..].encode_utf16().take(units))).unwrap().len()
}

fn range(text: &str, cursor: Option<&str>) -> Value {
    let position = |offset: usize| {
        let (line, before) = text[..offset].split('\n').enumerate().last().unwrap();
        json!({"line": line, "character": before.encode_utf16().count()})
    };
    let at = cursor.map(|cursor| text.find(&cursor.replace('|', "")).expect(cursor) + cursor.find('|').unwrap());
    json!({"start": position(at.unwrap_or(0)), "end": position(at.unwrap_or(text.len()))})
}
