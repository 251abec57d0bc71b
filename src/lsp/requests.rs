//! The requests that ask about a place, a file or the workspace.

use super::state::State;
use super::transport::Refusal;
use drift_shaders::analysis::{Cursor, Heading, Kind, Paragraph};
use lsp_types::*;

type Answer<T> = Result<Option<T>, Refusal>;

fn markup(is_markdown: bool, value: String) -> MarkupContent {
    MarkupContent {
        kind: if is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText },
        value,
    }
}

fn documentation(is_markdown: bool, comment: String) -> Option<Documentation> {
    (!comment.is_empty()).then(|| match is_markdown {
        true => Documentation::MarkupContent(markup(true, comment)),
        false => Documentation::String(comment),
    })
}

impl State {
    fn at(&self, place: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        self.cursor(&place.text_document.uri, place.position)
    }

    fn locations(&self, all: &[drift_shaders::analysis::Location]) -> Vec<Location> {
        all.iter().filter_map(|at| self.documents.location(at)).collect()
    }

    pub fn definition(&self, params: GotoDefinitionParams) -> Answer<GotoDefinitionResponse> {
        let found =
            self.at(&params.text_document_position_params).map(|cursor| cursor.definitions());
        Ok(found.filter(|found| !found.is_empty()).map(|found| self.locations(&found).into()))
    }

    pub fn references(&self, params: ReferenceParams) -> Answer<Vec<Location>> {
        let cursor = self.at(&params.text_document_position);
        Ok(cursor
            .map(|cursor| self.locations(&cursor.references(params.context.include_declaration))))
    }

    pub fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Answer<PrepareRenameResponse> {
        let name = self.at(&params).and_then(|cursor| cursor.renamable()).transpose()?;
        Ok(name.map(|name| PrepareRenameResponse::Range(self.documents.range(&name))))
    }

    pub fn rename(&self, params: RenameParams) -> Answer<WorkspaceEdit> {
        let edits =
            self.at(&params.text_document_position).map(|cursor| cursor.rename(&params.new_name));
        Ok(edits.transpose()?.map(|edits| self.documents.edit(edits)))
    }

    pub fn hover(&self, params: HoverParams) -> Answer<Hover> {
        let is_markdown = self.client.has_markdown_hover;
        Ok(self.at(&params.text_document_position_params).and_then(|cursor| cursor.hover()).map(
            |hover| {
                let paragraphs = hover.paragraphs.into_iter().map(|paragraph| match paragraph {
                    Paragraph::Code(language, code) if is_markdown => {
                        format!("```{language}\n{code}\n```")
                    }
                    Paragraph::Code(_, text) | Paragraph::Prose(text) => text,
                });
                Hover {
                    contents: HoverContents::Markup(markup(
                        is_markdown,
                        Vec::from_iter(paragraphs).join("\n\n"),
                    )),
                    range: hover.word.map(|word| self.documents.range(&word)),
                }
            },
        ))
    }

    pub fn completion(&self, params: CompletionParams) -> Answer<CompletionResponse> {
        let Some(cursor) = self.at(&params.text_document_position) else { return Ok(None) };
        let trigger = params.context.and_then(|context| context.trigger_character);
        // The first `:` of a path is more often that before a type, where a list would be in the way.
        if trigger.as_deref() == Some(":") && !cursor.follows("::") {
            return Ok(None);
        }
        let is_recent = self.client.has_later_completion_kinds;
        let items =
            cursor.completions().into_iter().enumerate().map(|(index, found)| CompletionItem {
                kind: Some(match found.kind {
                    Kind::Function => CompletionItemKind::FUNCTION,
                    Kind::Struct if is_recent => CompletionItemKind::STRUCT,
                    Kind::Struct | Kind::Type => CompletionItemKind::CLASS,
                    Kind::Constant | Kind::Feature if is_recent => CompletionItemKind::CONSTANT,
                    Kind::Constant | Kind::Feature => CompletionItemKind::VALUE,
                    Kind::Variable => CompletionItemKind::VARIABLE,
                    Kind::Member => CompletionItemKind::FIELD,
                    Kind::Module => CompletionItemKind::MODULE,
                    Kind::Keyword => CompletionItemKind::KEYWORD,
                }),
                detail: Some(found.detail).filter(|detail| !detail.is_empty()),
                documentation: documentation(self.client.has_markdown_completion, found.comment),
                sort_text: Some(format!("{index:05}")),
                label: found.label,
                ..CompletionItem::default()
            });
        Ok(Some(CompletionResponse::Array(items.collect())))
    }

    pub fn signature_help(&self, params: SignatureHelpParams) -> Answer<SignatureHelp> {
        let call = self.at(&params.text_document_position_params).and_then(|cursor| cursor.call());
        Ok(call.map(|call| SignatureHelp {
            active_signature: Some(
                call.signatures
                    .iter()
                    .position(|it| call.argument < it.parameters.len())
                    .unwrap_or(0) as u32,
            ),
            active_parameter: Some(call.argument as u32),
            signatures: Vec::from_iter(call.signatures.into_iter().map(|signature| {
                let units = |end: usize| signature.label[..end].encode_utf16().count() as u32;
                let parameters = signature.parameters.iter().map(|range| ParameterInformation {
                    label: match self.client.has_label_offsets {
                        true => {
                            ParameterLabel::LabelOffsets([units(range.start), units(range.end)])
                        }
                        false => ParameterLabel::Simple(signature.label[range.clone()].into()),
                    },
                    documentation: None,
                });
                SignatureInformation {
                    parameters: Some(parameters.collect()),
                    documentation: documentation(
                        self.client.has_markdown_signatures,
                        signature.comment,
                    ),
                    label: signature.label,
                    active_parameter: None,
                }
            })),
        }))
    }

    fn symbol_kind(&self, kind: Kind) -> SymbolKind {
        match kind {
            Kind::Function => SymbolKind::FUNCTION,
            Kind::Struct if self.client.has_later_symbol_kinds => SymbolKind::STRUCT,
            Kind::Struct | Kind::Type => SymbolKind::CLASS,
            Kind::Constant => SymbolKind::CONSTANT,
            Kind::Feature => SymbolKind::BOOLEAN,
            Kind::Member => SymbolKind::FIELD,
            Kind::Module => SymbolKind::MODULE,
            Kind::Variable | Kind::Keyword => SymbolKind::VARIABLE,
        }
    }

    #[allow(deprecated, reason = "the field `deprecated` must still be given")]
    fn nested(&self, heading: &Heading) -> DocumentSymbol {
        DocumentSymbol {
            name: heading.name.clone(),
            detail: Some(heading.detail.clone()),
            kind: self.symbol_kind(heading.kind),
            range: self.documents.range(&heading.whole),
            selection_range: self.documents.range(&heading.name_at),
            children: (!heading.members.is_empty())
                .then(|| heading.members.iter().map(|member| self.nested(member)).collect()),
            tags: None,
            deprecated: None,
        }
    }

    #[allow(deprecated, reason = "the field `deprecated` must still be given")]
    fn flat(&self, heading: &Heading, container: Option<&Heading>) -> Option<SymbolInformation> {
        Some(SymbolInformation {
            name: heading.name.clone(),
            kind: self.symbol_kind(heading.kind),
            location: self.documents.location(&heading.name_at)?,
            container_name: container.map(|container| container.name.clone()),
            tags: None,
            deprecated: None,
        })
    }

    pub fn document_symbols(&self, params: DocumentSymbolParams) -> Answer<DocumentSymbolResponse> {
        let outline = self
            .cursor(&params.text_document.uri, Position::default())
            .map(|cursor| cursor.outline());
        Ok(outline.map(|outline| match self.client.has_nested_symbols {
            true => DocumentSymbolResponse::Nested(
                outline.iter().map(|heading| self.nested(heading)).collect(),
            ),
            false => {
                DocumentSymbolResponse::Flat(Vec::from_iter(outline.iter().flat_map(|heading| {
                    let members = heading
                        .members
                        .iter()
                        .filter_map(|member| self.flat(member, Some(heading)));
                    self.flat(heading, None).into_iter().chain(members)
                })))
            }
        }))
    }

    pub fn workspace_symbols(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Answer<WorkspaceSymbolResponse> {
        let found = self.workspace.search(&params.query);
        Ok(Some(WorkspaceSymbolResponse::Flat(
            found.iter().filter_map(|heading| self.flat(heading, None)).collect(),
        )))
    }
}
