//! K3 in the editor.

use serde_json::json;

use crate::editor::{Editor, URI, items};
use crate::sandbox::Sandbox;

fn open(editor: &mut Editor, uri: &str, text: &str) {
    (editor.text, editor.version) = (text.into(), editor.version + 1);
    let item = json!({"uri": uri, "languageId": "k3", "version": editor.version, "text": text});
    editor.notify("textDocument/didOpen", json!({"textDocument": item}));
}

#[test]
fn hints_say_what_a_run_does_and_follow_edits() {
    let shown = "declare kept : mut string
trigger go : string = \\<ref>word -> (
  let same = <ref>word in print <ref>same;
  kept = <copy>word;
  (go, me) <- <move>word
)
";
    let text = ["<ref>", "<copy>", "<move>"].iter().fold(shown.to_owned(), |text, hint| text.replace(hint, ""));
    let mut editor = Editor::new("");
    open(&mut editor, URI, &text);
    assert_eq!(editor.shown(), shown);
    let hints = editor.hints();
    assert_eq!(editor.describe(&hints[3]["label"][0]["location"]["range"]), "word@5");
    assert!(items(&hints).iter().all(|hint| hint["textEdits"].as_array().is_none_or(Vec::is_empty)));
    let hover = editor.result("textDocument/hover", editor.params_at(text.find("word;").unwrap()));
    let reason = hover["contents"]["value"].as_str().unwrap();
    assert!(reason.contains("The binding `word` is copied: it is used again on line 5"), "{reason}");

    let last = text.rfind("word").unwrap();
    let change = editor.splice(last, last + 4, "\"\"");
    editor.send_changes(vec![change]);
    assert!(editor.shown().contains("kept = <move>word"));
    let change = editor.splice(last, last + 2, "1");
    editor.send_changes(vec![change]);
    assert_eq!(editor.diagnostics()[0]["code"], "type");
    assert_eq!(editor.hints(), json!([]));
}

#[test]
fn includes_are_found_by_the_settings() {
    let sandbox = Sandbox::with(&[("lib/word.k3", "declare word : string")]);
    let (mut editor, uri) = (Editor::new(""), format!("file://{}", sandbox.path("a.k3").display()));
    for (settings, complaint) in
        [("", Some("can't find `word.k3`")), ("include = 1", Some("sysm.toml:1")), ("include = [\"lib\"]", None)]
    {
        sandbox.write("sysm.toml", settings);
        open(&mut editor, &uri, "include \"word.k3\"\ndeclare same : string = word\n");
        let diagnostics = editor.diagnostics();
        match complaint {
            Some(complaint) => {
                assert!(diagnostics[0]["message"].as_str().unwrap().contains(complaint), "{diagnostics}")
            }
            None => assert_eq!(diagnostics, json!([])),
        }
        editor.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }
}
