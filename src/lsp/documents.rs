//! The texts that the client has open, and how it spells files and places in them.

use super::uri;
use drift_shaders::analysis::{self, Edit, canonical};
use lsp_types::{
    Location, Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, TextEdit, Uri,
    WorkspaceEdit,
};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// Just as the client has it.
    pub text: String,
}

#[derive(Default)]
pub struct Documents {
    /// By the path that the analysis knows.
    pub open: BTreeMap<PathBuf, Document>,
    /// Those whose file is also open under another URI, as through a link. The last that was opened
    /// or changed is the one in `open`.
    twins: Vec<(PathBuf, Document)>,
    /// Folders by their canonical paths, each as the client spells it, which may be through a link.
    spellings: BTreeMap<PathBuf, PathBuf>,
}

impl Document {
    /// The byte at a position. One past the end of its line, or of the text, means that end.
    fn offset(&self, Position { line, character }: Position) -> usize {
        let (text, mut start) = (&self.text, 0);
        for _ in 0..line {
            let Some(len) = text[start..].find(['\r', '\n']) else { return text.len() };
            start += len + if text[start + len..].starts_with("\r\n") { 2 } else { 1 };
        }
        let mut units = 0;
        let ends = |c: char| {
            units += c.len_utf16();
            c == '\r' || c == '\n' || units > character as usize
        };
        text[start..].find(ends).map_or(text.len(), |len| start + len)
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let Some(Range { start, end }) = change.range else { return self.text = change.text };
        let (start, end) = (self.offset(start), self.offset(end));
        self.text.replace_range(start.min(end)..start.max(end), &change.text);
    }
}

impl Documents {
    /// The path by which the analysis knows a URI's file.
    pub fn path(&self, uri: &Uri) -> Option<PathBuf> {
        let open = self.open.iter().find(|(_, document)| document.uri == *uri);
        open.map(|(path, _)| path.clone()).or_else(|| Some(canonical(&uri::to_path(uri)?)))
    }

    /// The canonical path of a workspace's folder. Files under it keep the client's spelling.
    pub fn folder(&mut self, uri: &Uri) -> Option<PathBuf> {
        let spelt = uri::to_path(uri)?;
        self.spellings.insert(canonical(&spelt), spelt.clone());
        Some(canonical(&spelt))
    }

    /// Takes in a module or a manifest, and returns its path. Other files are of no interest.
    pub fn add(&mut self, item: TextDocumentItem) -> Option<PathBuf> {
        let TextDocumentItem { uri, language_id, version, text } = item;
        let path = self.path(&uri).or_else(|| {
            // A text that is in no file gets a folder of its own, in which it can meet no other.
            let folder = uri.as_str().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            let is_wesl = language_id == "wesl" || uri.path().as_str().ends_with(".wesl");
            let name = if is_wesl { "text.wesl" } else { "text.wgsl" };
            let path = canonical(&std::env::temp_dir()).join("<unsaved>").join(folder).join(name);
            (is_wesl || language_id == "wgsl").then_some(path)
        })?;
        let is_module = path.extension().is_some_and(|end| {
            end.eq_ignore_ascii_case("wgsl") || end.eq_ignore_ascii_case("wesl")
        });
        (is_module || path.ends_with("drift.toml") || path.ends_with("wesl.toml")).then(|| {
            self.put_first(&path, Document { uri, version, text });
            path
        })
    }

    fn put_first(&mut self, path: &Path, document: Document) {
        let uri = document.uri.clone();
        let old = self.open.insert(path.to_owned(), document);
        self.twins.extend(old.map(|old| (path.to_owned(), old)));
        self.twins.retain(|(_, twin)| twin.uri != uri);
    }

    /// The path of a URI's file, for which the text that is open under that URI counts from now on.
    pub fn focus(&mut self, uri: &Uri) -> Option<PathBuf> {
        if let Some(at) = self.twins.iter().position(|(_, twin)| twin.uri == *uri) {
            let (path, twin) = self.twins.remove(at);
            self.put_first(&path, twin);
        }
        self.path(uri)
    }

    /// Drops the text that is open under a URI, and returns its path.
    pub fn close(&mut self, uri: &Uri) -> Option<PathBuf> {
        let path = self.focus(uri)?;
        self.open.remove(&path);
        if let Some(at) = self.twins.iter().rposition(|(other, _)| *other == path) {
            self.open.insert(path.clone(), self.twins.remove(at).1);
        }
        Some(path)
    }

    pub fn uri(&self, path: &Path) -> Option<Uri> {
        let respell =
            |(real, spelt): (&PathBuf, &PathBuf)| Some(spelt.join(path.strip_prefix(real).ok()?));
        match self.open.get(path) {
            Some(document) => Some(document.uri.clone()),
            None => uri::of_path(
                self.spellings.iter().rev().find_map(respell).as_deref().unwrap_or(path),
            ),
        }
    }

    /// How many units a byte-order mark adds to a line. Most editors keep it out of their text.
    fn mark_on(&self, path: &Path, line: u32) -> u32 {
        u32::from(
            line == 0
                && self
                    .open
                    .get(path)
                    .is_some_and(|document| document.text.starts_with('\u{feff}')),
        )
    }

    pub fn position(
        &self,
        path: &Path,
        Position { line, character }: Position,
    ) -> analysis::Position {
        analysis::Position { line, column: character.saturating_sub(self.mark_on(path, line)) }
    }

    pub fn range(&self, location: &analysis::Location) -> Range {
        let position = |at: analysis::Position| {
            Position::new(at.line, at.column + self.mark_on(&location.path, at.line))
        };
        Range::new(position(location.start), position(location.end))
    }

    pub fn location(&self, location: &analysis::Location) -> Option<Location> {
        Some(Location::new(self.uri(&location.path)?, self.range(location)))
    }

    /// `edits`, with the line endings of their files.
    pub fn edit(&self, edits: impl IntoIterator<Item = Edit>) -> WorkspaceEdit {
        let has_crlf = |path: &Path| match self.open.get(path) {
            Some(document) => document.text.contains("\r\n"),
            None => std::fs::read_to_string(path).is_ok_and(|text| text.contains("\r\n")),
        };
        let mut changes = BTreeMap::<PathBuf, Vec<TextEdit>>::new();
        for Edit { location, text } in edits {
            let text = if text.contains('\n') && has_crlf(&location.path) {
                text.replace('\n', "\r\n")
            } else {
                text
            };
            let edit = TextEdit::new(self.range(&location), text);
            changes.entry(location.path).or_default().push(edit);
        }
        WorkspaceEdit::new(
            changes
                .into_iter()
                .filter_map(|(path, edits)| Some((self.uri(&path)?, edits)))
                .collect(),
        )
    }
}
