//! The commands of `workspace/executeCommand`, which `docs/editors.md` describes.

use super::state::State;
use super::transport::{Refusal, ask, respond};
use drift_shaders::analysis::Pick;
use lsp_server::{ErrorCode, RequestId};
use lsp_types::request::{ApplyWorkspaceEdit, ShowDocument};
use lsp_types::*;
use serde::Deserialize;
use serde_json::{Value, from_value, json};

pub const LIST_SHADERS: &str = "drift.listShaders";
pub const PICK_VARIANT: &str = "drift.pickVariant";
pub const CLEAR_VARIANT: &str = "drift.clearVariant";
pub const SHOW_VARIANT: &str = "drift.showVariant";
pub const APPLY_EDIT: &str = "drift.applyEdit";
pub const ALL: &[&str] = &[LIST_SHADERS, PICK_VARIANT, CLEAR_VARIANT, SHOW_VARIANT, APPLY_EDIT];

/// The one argument of each command on variants.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `uri`, and maybe `shader` and `key`")]
struct Argument {
    /// Any file of the project.
    uri: Uri,
    shader: Option<String>,
    key: Option<String>,
}

fn invalid(cause: impl ToString) -> Refusal {
    Refusal(ErrorCode::InvalidParams, cause.to_string())
}

impl State {
    /// The result of a command, or `None` if another thread is to answer `id`.
    pub fn execute(&mut self, id: &RequestId, params: Value) -> Result<Option<Value>, Refusal> {
        let ExecuteCommandParams { command, arguments, .. } =
            from_value(params).map_err(invalid)?;
        let argument = arguments.into_iter().next().unwrap_or_default();
        if !ALL.contains(&command.as_str()) {
            return Err(invalid(format!(
                "there is no command `{command}`: there are {}",
                ALL.join(", ")
            )));
        }
        if command == APPLY_EDIT {
            ask::<ApplyWorkspaceEdit>(ApplyWorkspaceEditParams {
                label: None,
                edit: from_value(argument).map_err(invalid)?,
            });
            return Ok(Some(Value::Null));
        }
        let Argument { uri, shader, key } = from_value(argument).map_err(invalid)?;
        let cursor = self.documents.path(&uri).zip(self.cursor(&uri, Position::default()));
        let (path, cursor) = cursor.ok_or_else(|| format!("no drift.toml has {}", uri.as_str()))?;
        let (shaders, picked) = (cursor.shaders(), cursor.picked().cloned());
        let pick = || {
            let key =
                key.or_else(|| picked.clone().filter(|_| shader.is_none()).map(|pick| pick.key));
            let shader = shader
                .or(picked.clone().map(|pick| pick.shader))
                .or(shaders.first().map(|first| first.name.clone()));
            let shader = shader.ok_or_else(|| format!("no shader has {}", uri.as_str()))?;
            Ok::<_, String>(Pick { shader, key: key.unwrap_or_else(|| "default".into()) })
        };
        match command.as_str() {
            LIST_SHADERS => {
                let listed = shaders.iter().map(|shader| {
                    let features = shader.features.iter().map(|(name, values)| json!({ "name": name, "values": values }));
                    let key = picked.as_ref().filter(|pick| pick.shader == shader.name).map(|pick| &pick.key);
                    json!({ "name": shader.name, "features": Vec::from_iter(features), "picked": key })
                });
                return Ok(Some(listed.collect()));
            }
            PICK_VARIANT => self.workspace.pick(&path, Some(pick()?))?,
            CLEAR_VARIANT => self.workspace.pick(&path, None)?,
            _ => {
                self.show_variant(id.clone(), &path, &pick()?);
                return Ok(None);
            }
        }
        Ok(Some(Value::Null))
    }

    /// Answers with the variant's text, and has a client that can do so open it as a file.
    fn show_variant(&self, id: RequestId, path: &std::path::Path, pick: &Pick) {
        let (scratch, shows_documents) = (self.scratch.clone(), self.client.shows_documents);
        let name = format!("{}.wgsl", pick.shader);
        let show = move |wgsl: &str| {
            let folder =
                scratch.get_or_init(|| tempfile::Builder::new().prefix("drift-variants").tempdir());
            let file = folder
                .as_ref()
                .map_err(|cause| format!("cannot make a temporary folder: {cause}"))?
                .path()
                .join(name);
            drift_shaders::tool::write_file(&file, wgsl).map_err(|error| error.to_string())?;
            let params = |uri| ShowDocumentParams {
                uri,
                external: None,
                take_focus: Some(true),
                selection: None,
            };
            super::uri::of_path(&file).map(params).into_iter().for_each(ask::<ShowDocument>);
            Ok(())
        };
        self.workspace.compose(path, pick, move |wgsl| {
            let shown = wgsl
                .and_then(|wgsl| if shows_documents { show(&wgsl) } else { Ok(()) }.map(|()| wgsl));
            respond(id, shown.map(Value::String).map_err(Refusal::from));
        });
    }
}
