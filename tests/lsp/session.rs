//! A server on a temporary tree, and short ways to ask it things.

use crate::editor::{Editor, capabilities, position};
use serde_json::{Value, json};

/// A manifest whose shader `main` has the flags `A` and `B`.
pub fn manifest(source: &str) -> String {
    format!(
        "-- drift.toml\n[shaders.main]\nsource = \"{source}\"\n\n[shaders.main.features]\nA = {{}}\nB = {{}}\n"
    )
}

pub const MAIN: &str = "@compute @workgroup_size(1) fn main()";

/// Dropping it asserts that the server shuts down, and has not panicked.
pub struct Session {
    editor: Editor,
    _folder: tempfile::TempDir,
}

impl std::ops::Deref for Session {
    type Target = Editor;

    fn deref(&self) -> &Editor {
        &self.editor
    }
}

impl std::ops::DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Editor {
        &mut self.editor
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.editor.finish();
        }
    }
}

/// The byte at a position of a text.
pub fn offset(text: &str, at: &Value) -> usize {
    let start: usize =
        text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize).map(str::len).sum();
    let line = Vec::from_iter(
        text[start..].encode_utf16().take(at["character"].as_u64().unwrap() as usize),
    );
    start + String::from_utf16(&line).unwrap().len()
}

/// A server on a tree in which a line `-- PATH` starts each file. Its folder's name needs escapes.
pub fn session(files: &str) -> Session {
    session_with(files, capabilities())
}

pub fn session_with(files: &str, capabilities: Value) -> Session {
    let folder = tempfile::Builder::new().prefix("a tré 100% #").tempdir().unwrap();
    let files = String::from_iter(files.lines().flat_map(|line| ["\n", line.trim_start()]))
        .replace("MAIN", MAIN);
    for (path, text) in
        files.split("\n-- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")))
    {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("{text}\n")).unwrap();
    }
    Session { editor: Editor::start(folder.path(), capabilities), _folder: folder }
}

impl Session {
    /// Opens a file as it is on disk, and returns its diagnostics.
    pub fn show(&mut self, file: &str) -> Vec<Value> {
        let text = self.text(file);
        self.set(file, &text);
        self.diagnostics(file)
    }

    /// Replaces the first `old` of an open file.
    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let start = self.text(file).find(old).unwrap();
        self.splice(file, start..start + old.len(), new);
    }

    /// The place of the `$` in `marked`, which the file must have but for that.
    pub fn place(&self, file: &str, marked: &str) -> Value {
        let text = self.text(file);
        let start =
            text.find(&marked.replace('$', "")).unwrap_or_else(|| panic!("no {marked} in {text}"));
        json!({ "textDocument": { "uri": self.uri(file) }, "position": position(&text, start + marked.find('$').unwrap()) })
    }

    /// The result of `textDocument/METHOD` at a place.
    pub fn at(&mut self, method: &str, file: &str, marked: &str) -> Value {
        let mut params = self.place(file, marked);
        params["context"] =
            json!({ "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false });
        self.ask(&format!("textDocument/{method}"), params)
    }

    pub fn file_of(&self, uri: &Value) -> String {
        let path =
            uri.as_str().unwrap().strip_prefix(&self.uri("")).unwrap_or_else(|| panic!("{uri}"));
        path.replace("%20", " ")
    }

    pub fn covered(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].into()
    }

    /// The places that a request gives, each as `FILE:LINE TEXT` with lines from 1.
    pub fn places(&mut self, method: &str, file: &str, marked: &str) -> Vec<String> {
        let found = self.at(method, file, marked);
        Vec::from_iter(found.as_array().into_iter().flatten().map(|at| {
            let (file, line) =
                (self.file_of(&at["uri"]), at["range"]["start"]["line"].as_u64().unwrap());
            format!("{file}:{} {}", line + 1, self.covered(&file, &at["range"]))
        }))
    }

    /// The text under each of an open file's diagnostics of one severity.
    pub fn marked(&mut self, file: &str, severity: u64) -> Vec<String> {
        let all = self.diagnostics(file).into_iter().filter(|found| found["severity"] == severity);
        all.map(|found| self.covered(file, &found["range"])).collect()
    }

    /// Makes a `WorkspaceEdit`, in files that are then open.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let file = self.file_of(&json!(uri));
            let mut text = self.text(&file);
            for edit in edits.as_array().unwrap().iter().rev() {
                let range =
                    offset(&text, &edit["range"]["start"])..offset(&text, &edit["range"]["end"]);
                text.replace_range(range, edit["newText"].as_str().unwrap());
            }
            self.set(&file, &text);
        }
    }

    /// Waits until a file has this many errors, whether or not it is open.
    pub fn until_errors(&mut self, file: &str, count: usize) -> Vec<Value> {
        self.until(file, |published| {
            published["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|found| found["severity"] == 1)
                .count()
                == count
        })
    }
}

#[track_caller]
pub fn assert_has(text: &Value, parts: &[&str]) {
    let text = text.as_str().unwrap_or_else(|| panic!("{text} lacks {parts:?}"));
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
