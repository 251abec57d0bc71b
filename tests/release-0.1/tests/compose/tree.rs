//! A project in a temporary folder, and ways to build and run it.

use drift_shaders::{Build, Output};
use std::path::{Path, PathBuf};

/// `OUT` and `MAIN` in a tree's files stand for these.
const OUT: &str = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;";
const MAIN: &str = "@compute @workgroup_size(1) fn main()";

pub struct Tree(tempfile::TempDir);

/// A project from one string, in which a line `-- PATH` starts each file. The text before the
/// first is `main.wgsl`. With no `drift.toml` it gets one with the shader `main`, whose features
/// are the lines under `-- features`.
pub fn tree(files: &str) -> Tree {
    let tree = Tree(tempfile::Builder::new().prefix("tree").tempdir().unwrap());
    let manifest = "[shaders.main]\nsource = \"main.wgsl\"\n[shaders.main.features]\n";
    tree.write("drift.toml", manifest);
    let files = String::from_iter(files.lines().flat_map(|line| [line.trim_start(), "\n"]));
    for file in format!("main.wgsl\n{files}").split("\n-- ") {
        match file.split_once('\n').unwrap_or((file, "")) {
            ("features", text) => tree.write("drift.toml", format!("{manifest}{text}")),
            (path, text) => tree.write(path, expanded(text)),
        }
    }
    tree
}

fn expanded(text: &str) -> String {
    text.replace("OUT;", OUT).replace("MAIN {", &format!("{MAIN} {{")) + "\n"
}

impl Tree {
    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.dir().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no `{from}`");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn build(&self) -> Build {
        Build::new().manifest(self.dir())
    }

    #[track_caller]
    pub fn compile(&self) -> Output {
        self.build().compile().unwrap()
    }

    /// Paths are relative to the tree in what this returns.
    pub fn plain(&self, message: impl ToString) -> String {
        message
            .to_string()
            .replace(&format!("{}{}", self.dir().display(), std::path::MAIN_SEPARATOR), "")
    }

    #[track_caller]
    pub fn errors(&self) -> Vec<String> {
        let error = self.build().compile().expect_err("it should not build");
        error.diagnostics().iter().map(|diagnostic| self.plain(diagnostic)).collect()
    }

    /// Asserts that there is one error, and that it has each of `words`.
    #[track_caller]
    pub fn refuses(&self, words: &[&str]) {
        let errors = self.errors();
        assert_eq!(errors.len(), 1, "\n{}", errors.join("\n\n"));
        assert_says(&errors[0], words);
    }
}

/// Also asserts that no name of drift's or naga's making shows.
#[track_caller]
pub fn assert_says(message: &str, words: &[impl AsRef<str>]) {
    for word in words.iter().map(AsRef::as_ref) {
        assert!(message.contains(word), "no `{word}` in:\n{message}");
    }
    for mangled in ["_0drift", "naga_oil", "naga::", "__drift", "panicked"] {
        assert!(!message.contains(mangled), "`{mangled}` in:\n{message}");
    }
}
