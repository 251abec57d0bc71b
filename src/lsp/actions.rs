//! Code actions: quick fixes, and the ways to pick a variant in an editor that has no extension.

use super::commands::{APPLY_EDIT, CLEAR_VARIANT, PICK_VARIANT, SHOW_VARIANT};
use super::diagnostics::diagnostic;
use super::state::State;
use super::transport::Refusal;
use lsp_types::*;
use serde_json::json;

/// More shaders than this would bury the other actions.
const MOST_SHADERS: usize = 3;

impl State {
    pub fn code_actions(
        &self,
        params: CodeActionParams,
    ) -> Result<Option<CodeActionResponse>, Refusal> {
        let is_wanted =
            |kind: CodeActionKind| {
                params.context.only.as_ref().is_none_or(|only| {
                    only.contains(&kind) || only.contains(&CodeActionKind::EMPTY)
                })
            };
        let (uri, mut actions) = (&params.text_document.uri, Vec::new());
        if is_wanted(CodeActionKind::QUICKFIX) {
            actions.extend(self.quick_fixes(uri, params.range));
        }
        // An editor that asks by itself does so for its light bulb, which these would keep lit.
        if is_wanted(CodeActionKind::SOURCE)
            && params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)
        {
            actions.extend(self.variant_commands(uri, params.range.start).into_iter().map(
                |command| CodeAction {
                    title: command.title.clone(),
                    kind: Some(CodeActionKind::SOURCE),
                    command: Some(command),
                    ..CodeAction::default()
                },
            ));
        }
        // A client that knows only commands has one make each edit.
        let as_command = |action: CodeAction| match action.edit {
            Some(edit) => self
                .client
                .applies_edits
                .then(|| Command::new(action.title, APPLY_EDIT.into(), Some(vec![json!(edit)]))),
            None => action.command,
        };
        Ok(Some(match self.client.has_action_literals {
            true => actions.into_iter().map(Into::into).collect(),
            false => actions.into_iter().filter_map(as_command).map(Into::into).collect(),
        }))
    }

    /// For the problems on the lines of `range`.
    fn quick_fixes(&self, uri: &Uri, range: Range) -> Vec<CodeAction> {
        let problems = self
            .documents
            .path(uri)
            .and_then(|path| self.workspace.problems(&path))
            .unwrap_or_default();
        let here = problems.iter().filter(|it| {
            it.location.start.line <= range.end.line && range.start.line <= it.location.end.line
        });
        let mut actions = Vec::<CodeAction>::new();
        for (problem, fix) in here.flat_map(|problem| {
            self.workspace.fixes(problem).into_iter().map(move |fix| (problem, fix))
        }) {
            let edit = Some(self.documents.edit([fix.edit]));
            if actions.iter().all(|known| known.edit != edit) {
                let (kind, diagnostics) =
                    (Some(CodeActionKind::QUICKFIX), Some(vec![diagnostic(self, problem)]));
                actions.push(CodeAction {
                    title: fix.title,
                    kind,
                    diagnostics,
                    edit,
                    ..CodeAction::default()
                });
            }
        }
        actions
    }

    fn variant_commands(&self, uri: &Uri, position: Position) -> Vec<Command> {
        let Some(cursor) = self.cursor(uri, position) else { return Vec::new() };
        let command = |title: String, name: &str, argument| {
            Command::new(title, name.into(), Some(vec![argument]))
        };
        let mut commands = Vec::new();
        let picks =
            cursor.shaders().into_iter().filter_map(|shader| shader.here).take(MOST_SHADERS);
        for pick in picks.filter(|pick| Some(pick) != cursor.picked()) {
            let title = format!(
                "Pick the variant `{}` of `{}`, which has this line",
                pick.key, pick.shader
            );
            commands.push(command(
                title,
                PICK_VARIANT,
                json!({ "uri": uri, "shader": pick.shader, "key": pick.key }),
            ));
        }
        if let Some(pick) = cursor.picked() {
            let title = format!(
                "Open the composed text of the variant `{}` of `{}`",
                pick.key, pick.shader
            );
            // An editor drops the result of an action, so this one would seem to do nothing.
            if self.client.shows_documents {
                commands.push(command(title, SHOW_VARIANT, json!({ "uri": uri })));
            }
            commands.push(command(
                "Go back to all variants".into(),
                CLEAR_VARIANT,
                json!({ "uri": uri }),
            ));
        }
        commands
    }
}
