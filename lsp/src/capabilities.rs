//! What the client can do, and what the server offers it.

use serde_json::{Value, json};

use crate::text::Encoding;

pub(crate) const FIX_ALL: &str = "source.fixAll.sysm";
pub(crate) const APPLY_COMMAND: &str = "sysm.applyAction";
pub(crate) const TOKEN_TYPES: [&str; 9] =
    ["variable", "parameter", "property", "function", "keyword", "number", "string", "comment", "operator"];
pub(crate) const TOKEN_MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

/// The default is a client that declares nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Client {
    pub encoding: Encoding,
    pub markdown_hover: bool,
    pub related_information: bool,
    pub resolves_hint_edits: bool,
    pub resolves_action_edits: bool,
    /// It has no code action literals, but applies edits on request.
    pub needs_commands: bool,
    pub applies_edits: bool,
    pub versioned_edits: bool,
    pub nested_symbols: bool,
    pub prepares_rename: bool,
    pub gives_settings: bool,
    pub registers_for_settings: bool,
    pub refreshes_hints: bool,
    pub shows_progress: bool,
    /// It wants `sysm/status`.
    pub shows_status: bool,
    /// It wants a command on every hint, instead of edits that it might apply to a later text.
    pub prefers_hint_commands: bool,
}

impl Client {
    /// Reads the JSON itself, so that one odd capability doesn't cost the client the others.
    pub fn new(capabilities: &Value) -> Self {
        let flag = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let list =
            |path| capabilities.pointer(path).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let known_encoding = |name| Encoding::ALL.into_iter().find(|encoding| encoding.name() == name);
        Client {
            encoding: list("/general/positionEncodings").find_map(known_encoding).unwrap_or_default(),
            markdown_hover: list("/textDocument/hover/contentFormat").next() == Some("markdown"),
            related_information: flag("/textDocument/publishDiagnostics/relatedInformation"),
            resolves_hint_edits: list("/textDocument/inlayHint/resolveSupport/properties")
                .any(|name| name == "textEdits"),
            resolves_action_edits: flag("/textDocument/codeAction/dataSupport")
                && list("/textDocument/codeAction/resolveSupport/properties").any(|name| name == "edit"),
            needs_commands: flag("/workspace/applyEdit")
                && capabilities.pointer("/textDocument/codeAction/codeActionLiteralSupport").is_none(),
            applies_edits: flag("/workspace/applyEdit"),
            versioned_edits: flag("/workspace/workspaceEdit/documentChanges"),
            nested_symbols: flag("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            prepares_rename: flag("/textDocument/rename/prepareSupport"),
            gives_settings: flag("/workspace/configuration"),
            registers_for_settings: flag("/workspace/didChangeConfiguration/dynamicRegistration"),
            refreshes_hints: flag("/workspace/inlayHint/refreshSupport"),
            shows_progress: flag("/window/workDoneProgress"),
            shows_status: flag("/experimental/sysm/status"),
            prefers_hint_commands: flag("/experimental/sysm/hintCommands"),
        }
    }

    pub fn initialize_result(&self) -> Value {
        const INCREMENTAL: u8 = 2;
        let mut capabilities = json!({
            "positionEncoding": self.encoding.name(),
            "textDocumentSync": {"openClose": true, "change": INCREMENTAL},
            "inlayHintProvider": {"resolveProvider": true},
            "hoverProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix", FIX_ALL], "resolveProvider": true},
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": if self.prepares_rename { json!({"prepareProvider": true}) } else { json!(true) },
            "completionProvider": {"triggerCharacters": ["."]},
            "documentSymbolProvider": true,
            "semanticTokensProvider": {
                "legend": {"tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS},
                "full": true,
                "range": true,
            },
            "documentFormattingProvider": true,
        });
        if self.needs_commands {
            capabilities["codeActionProvider"] = json!(true);
        }
        if self.applies_edits {
            capabilities["executeCommandProvider"] = json!({"commands": [APPLY_COMMAND]});
        }
        json!({"capabilities": capabilities, "serverInfo": {"name": "sysm", "version": env!("CARGO_PKG_VERSION")}})
    }
}
