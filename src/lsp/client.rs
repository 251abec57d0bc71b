//! What the client can do, and what the server tells it that it can.

use lsp_types::*;
use serde_json::{Value, json};

/// The parts of the protocol that a client must ask for.
pub struct Client {
    pub has_markdown_hover: bool,
    pub has_markdown_completion: bool,
    pub has_markdown_signatures: bool,
    pub has_label_offsets: bool,
    pub has_nested_symbols: bool,
    /// Whether it knows the kinds of symbol, and of completion, that the first protocol lacked.
    pub has_later_symbol_kinds: bool,
    pub has_later_completion_kinds: bool,
    pub has_action_literals: bool,
    pub has_related_information: bool,
    pub has_unnecessary_tag: bool,
    pub has_prepare_rename: bool,
    pub applies_edits: bool,
    pub shows_documents: bool,
    pub watches_files: bool,
}

impl Client {
    /// Reads them from the JSON of `initialize`, so that one which is malformed counts as absent
    /// and costs no other.
    pub fn new(params: &Value) -> Self {
        let capabilities = &params["capabilities"];
        let of_document =
            |path: &str| capabilities["textDocument"].pointer(path).unwrap_or(&Value::Null);
        let lists = |path: &str, value: Value| {
            of_document(path).as_array().is_some_and(|all| all.contains(&value))
        };
        Self {
            has_markdown_hover: lists("/hover/contentFormat", json!("markdown")),
            has_markdown_completion: lists(
                "/completion/completionItem/documentationFormat",
                json!("markdown"),
            ),
            has_markdown_signatures: lists(
                "/signatureHelp/signatureInformation/documentationFormat",
                json!("markdown"),
            ),
            has_label_offsets: of_document(
                "/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ) == true,
            has_nested_symbols: of_document("/documentSymbol/hierarchicalDocumentSymbolSupport")
                == true,
            has_later_symbol_kinds: of_document("/documentSymbol/symbolKind/valueSet").is_array(),
            has_later_completion_kinds: of_document("/completion/completionItemKind/valueSet")
                .is_array(),
            has_action_literals: of_document("/codeAction/codeActionLiteralSupport").is_object(),
            has_related_information: of_document("/publishDiagnostics/relatedInformation") == true,
            has_unnecessary_tag: lists(
                "/publishDiagnostics/tagSupport/valueSet",
                json!(DiagnosticTag::UNNECESSARY),
            ),
            has_prepare_rename: of_document("/rename/prepareSupport") == true,
            applies_edits: capabilities["workspace"]["applyEdit"] == true,
            // Helix opens them, but does not say that it can.
            shows_documents: capabilities["window"]["showDocument"]["support"] == true
                || params["clientInfo"]["name"] == "helix",
            watches_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
                == true,
        }
    }

    /// The answer to its `initialize`.
    pub fn offer(&self, commands: &[&str]) -> InitializeResult {
        let words = |text: &str| Vec::from_iter(text.split(' ').map(String::from));
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let kinds = Some(vec![CodeActionKind::QUICKFIX, CodeActionKind::SOURCE]);
        let rename = RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(PositionEncodingKind::UTF16),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(words(". : # @")),
                ..Default::default()
            }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: Some(words("( ,")),
                ..Default::default()
            }),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(match self.has_action_literals {
                true => CodeActionOptions { code_action_kinds: kinds, ..Default::default() }.into(),
                false => true.into(),
            }),
            rename_provider: Some(if self.has_prepare_rename {
                OneOf::Right(rename)
            } else {
                OneOf::Left(true)
            }),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: commands.iter().map(|&name| name.into()).collect(),
                ..Default::default()
            }),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").into());
        InitializeResult {
            capabilities,
            server_info: Some(ServerInfo { name: "drift".into(), version }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Client;
    use serde_json::json;

    #[test]
    fn documents_are_shown_in_an_editor_that_says_it_can_and_in_helix() {
        let says = json!({ "capabilities": { "window": { "showDocument": { "support": true } } } });
        let named = |name: &str| json!({ "capabilities": {}, "clientInfo": { "name": name } });
        let editors = [says, named("helix"), named("other")];
        assert_eq!(editors.map(|params| Client::new(&params).shows_documents), [true, true, false]);
    }
}
