//! What the server knows between `initialize` and `shutdown`, and how notifications change it.

use super::client::Client;
use super::documents::Documents;
use super::transport::{ask, notify};
use drift_shaders::analysis::{Cursor, Workspace};
use lsp_types::notification::{self, Notification as _};
use lsp_types::*;
use serde_json::{Value, from_value, json};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct State {
    pub client: Client,
    pub documents: Documents,
    pub workspace: Workspace,
    /// The file that was opened or changed last.
    pub latest: Option<PathBuf>,
    /// Holds the composed texts that the client is shown.
    pub scratch: Arc<OnceLock<std::io::Result<tempfile::TempDir>>>,
}

/// Writes to the client's log.
pub fn log(message: String) {
    notify::<notification::LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
}

impl State {
    /// `params` are those of `initialize`.
    pub fn new(params: &Value, workspace: Workspace) -> Self {
        let (client, documents) = (Client::new(params), Documents::default());
        let mut state =
            Self { client, documents, workspace, latest: None, scratch: Arc::default() };
        let folders = params["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|folder| &folder["uri"]);
        let mut uris = Vec::from_iter(folders.filter_map(|uri| uri.as_str()?.parse::<Uri>().ok()));
        if uris.is_empty() {
            let of_path = || super::uri::of_path(params["rootPath"].as_str()?.as_ref());
            uris.extend(
                params["rootUri"].as_str().and_then(|uri| uri.parse().ok()).or_else(of_path),
            );
        }
        uris.iter().for_each(|uri| state.add_folder(uri));
        state
    }

    fn add_folder(&mut self, uri: &Uri) {
        self.documents.folder(uri).into_iter().for_each(|folder| self.workspace.add_folder(folder));
    }

    pub fn cursor(&self, uri: &Uri, position: Position) -> Option<Cursor<'_>> {
        let path = self.documents.path(uri)?;
        self.workspace.at(&path, self.documents.position(&path, position))
    }

    fn pass_on(&mut self, path: PathBuf) {
        self.workspace
            .set_text(&path, self.documents.open.get(&path).map(|document| document.text.as_str()));
        self.latest = Some(path);
    }

    fn changed_on_disk(&mut self, uri: &Uri) {
        self.documents.path(uri).inspect(|path| self.workspace.changed_on_disk(path));
    }

    /// Takes a notification. One of another method changes nothing.
    pub fn notice(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            notification::Initialized::METHOD if self.client.watches_files => {
                let watchers = json!([{ "globPattern": "**/*.{wgsl,wesl,usage}" }, { "globPattern": "**/{drift,wesl}.toml" }]);
                let method = String::from(notification::DidChangeWatchedFiles::METHOD);
                let registration = Registration {
                    id: method.clone(),
                    method,
                    register_options: Some(json!({ "watchers": watchers })),
                };
                ask::<request::RegisterCapability>(RegistrationParams {
                    registrations: vec![registration],
                });
            }
            notification::DidOpenTextDocument::METHOD => {
                let params: DidOpenTextDocumentParams = from_value(params)?;
                self.documents
                    .add(params.text_document)
                    .into_iter()
                    .for_each(|path| self.pass_on(path));
            }
            notification::DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document, content_changes } =
                    from_value(params)?;
                if let Some(path) = self.documents.focus(&text_document.uri)
                    && let Some(document) = self.documents.open.get_mut(&path)
                {
                    document.version = text_document.version;
                    content_changes.into_iter().for_each(|change| document.apply(change));
                    self.pass_on(path);
                }
            }
            notification::DidCloseTextDocument::METHOD => {
                let params: DidCloseTextDocumentParams = from_value(params)?;
                if let Some(path) = self.documents.close(&params.text_document.uri) {
                    self.pass_on(path);
                }
            }
            notification::DidSaveTextDocument::METHOD => {
                self.changed_on_disk(
                    &from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri,
                );
            }
            notification::DidChangeWatchedFiles::METHOD => {
                let params: DidChangeWatchedFilesParams = from_value(params)?;
                params.changes.iter().for_each(|change| self.changed_on_disk(&change.uri));
            }
            notification::DidChangeWorkspaceFolders::METHOD => {
                let DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                for folder in
                    event.removed.iter().filter_map(|folder| self.documents.path(&folder.uri))
                {
                    self.workspace.remove_folder(&folder);
                }
                event.added.iter().for_each(|folder| self.add_folder(&folder.uri));
            }
            _ => {}
        }
        Ok(())
    }
}
