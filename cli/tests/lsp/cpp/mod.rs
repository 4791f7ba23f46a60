//! A C++ document, beside another server that does all but the moves.

mod drafts;
mod edits;
mod notices;
mod project;
mod random_edits;
mod workspace;

use serde_json::{Value, json};

use crate::editor::{Editor, URI, items};

#[test]
fn cpp_gets_hints_and_fixes_but_no_formatting() {
    let text = "#include <string>\nvoid sink(std::string);\nvoid f(std::string s)   { sink(s); sink(s); }\n";
    let mut editor = Editor::new("");
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
    (editor.text, editor.version) = (text.into(), editor.version + 1);
    let item = json!({"uri": URI, "languageId": "cpp", "version": editor.version, "text": text});
    editor.notify("textDocument/didOpen", json!({"textDocument": item}));

    assert_eq!(editor.shown(), text.replace("sink(s); sink(s)", "sink(<copy>s); sink(<move>s)"));
    assert_eq!(editor.ask("formatting", "|void f"), Value::Null);

    let actions = editor.ask("codeAction", "sink(|s); }");
    let action = items(&actions).first().unwrap_or_else(|| panic!("no action")).clone();
    let resolved = editor.result("codeAction/resolve", action);
    editor.apply(&resolved["edit"]);
    let moved = text.replace("(s); }", "(std::move(s)); }");
    assert_eq!(editor.text, moved.replace("<string>\n", "<string>\n#include <utility>\n"));
    assert_eq!(editor.diagnostics(), json!([]));
}
