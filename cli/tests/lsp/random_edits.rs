//! A server that is sent edits must agree with one that is sent the result.

use serde_json::{Value, json};

use crate::editor::{Editor, capable, items};

const START: &str = "supply p\r\nfn f(a, b) {\r\n    t = [\"😀\", a]\n    for e in b { t = append(t, e) }\n    return t\n}\n\
    fn g(𝑥) { y = move 𝑥; return y }\nx = {é = p}\nh = fn s[x](q) { return [q, s.x] }\nr = f(x.é, copy x)\ndemand r\n";

const PIECES: [&str; 16] =
    ["", "", " ", "\n", "\r\n", "\r", "x", "𝑥", ".", "move ", "copy ", "}", "\"😀\"", "// é", "\nz = x\n", "\nx?\n"];

const AT_A_CURSOR: [&str; 7] =
    ["hover", "definition", "references", "completion", "documentSymbol", "semanticTokens/full", "formatting"];

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// Two offsets that are close together.
    fn span(&mut self, editor: &Editor) -> (usize, usize) {
        let offsets: Vec<usize> = editor.positions().map(|(offset, _)| offset).collect();
        let start = self.below(offsets.len());
        (offsets[start], offsets[(start + self.below(3)).min(offsets.len() - 1)])
    }
}

/// The hints without their tickets, which differ from server to server.
fn hints(editor: &mut Editor) -> Vec<Value> {
    let mut hints = items(&editor.hints()).to_vec();
    hints.iter_mut().for_each(|hint| hint["data"] = Value::Null);
    hints
}

#[test]
fn incremental_changes_agree_with_a_fresh_analysis() {
    for (seed, encoding) in (1..).zip(["utf-8", "utf-16", "utf-32"]) {
        let mut random = Random(seed);
        let [mut edited, mut fresh] = [(); 2].map(|()| Editor::with(capable(encoding), Value::Null, START));
        let mut hints_seen = 0;
        for round in 0..300 {
            let mut changes = Vec::new();
            if round % 6 == 0 {
                edited.text = START.into();
                changes.push(json!({"text": START}));
            }
            for _ in 0..=random.below(4) {
                let (start, end) = random.span(&edited);
                changes.push(edited.splice(start, end, PIECES[random.below(PIECES.len())]));
            }
            edited.send_changes(changes);
            fresh.open(&edited.text);
            let context = format!("{encoding}, round {round}: {:?}", edited.text);
            let found = hints(&mut edited);
            assert_eq!(found, hints(&mut fresh), "{context}");
            hints_seen += found.len();
            let params = edited.params_at(random.span(&edited).0);
            for method in AT_A_CURSOR.map(|feature| format!("textDocument/{feature}")) {
                assert_eq!(edited.result(&method, params.clone()), fresh.result(&method, params.clone()), "{context}");
            }
            for action in items(&edited.result("textDocument/codeAction", params)) {
                assert!(edited.result("codeAction/resolve", action.clone())["edit"].is_object(), "{context}");
            }
            if round % 11 == 0 {
                assert_eq!(edited.diagnostics(), fresh.diagnostics(), "{context}");
            }
        }
        assert!(hints_seen > 200, "the edits left too little to compare: {hints_seen}");
    }
}
