//! The text of every file that a build reads.

use super::limits;
use drift_compose::base::{Fault, FileId};
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Texts that count in place of what the disk has, by [`canonical`] paths.
pub(crate) type Unsaved = Arc<BTreeMap<PathBuf, Arc<str>>>;

/// A path that stays the same for every way of reaching a file, whether or not it exists.
pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => canonical(parent).join(name),
        None => path.to_owned(),
    })
}

/// A manifest or a module.
pub(crate) struct Source {
    pub path: PathBuf,
    /// With no byte-order mark, and `\n` for every line ending.
    pub text: String,
    /// Why the file cannot be used. `text` then holds what could be made out, which is enough to
    /// learn a module's name.
    pub unreadable: Option<String>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { path: path.into(), text, unreadable: None, line_starts: OnceLock::new() }
    }

    /// Reads a file. A failure is kept for later, since a file that nothing uses may be broken.
    pub fn read(path: &Path) -> Self {
        Self::read_from(path, std::fs::File::open(path))
    }

    /// The same, unless the file's text is among `unsaved`.
    pub fn read_over(path: &Path, unsaved: &Unsaved) -> Self {
        match (!unsaved.is_empty()).then(|| unsaved.get(&canonical(path))).flatten() {
            Some(text) => Self::read_from(path, Ok(text.as_bytes())),
            None => Self::read(path),
        }
    }

    fn read_from(path: &Path, file: std::io::Result<impl Read>) -> Self {
        const HEAD_BYTES: usize = 16 << 10;
        let mut bytes = Vec::new();
        let read = file.and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes));
        let cause = match (read, std::str::from_utf8(&bytes)) {
            (Err(error), _) => error.to_string(),
            (Ok(len), _) if len as u64 > limits::FILE_BYTES => {
                bytes.truncate(HEAD_BYTES);
                format!("it is too large: the limit is {} MiB", limits::FILE_BYTES >> 20)
            }
            _ if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") => {
                bytes.drain(..2);
                "its encoding is UTF-16; save it as UTF-8".into()
            }
            _ if bytes.contains(&0) => {
                "it holds NUL bytes, so it is binary or its encoding is UTF-16; save it as UTF-8"
                    .into()
            }
            (_, Err(error)) => {
                let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
                format!("line {line} is in another encoding than UTF-8; save the file as UTF-8")
            }
            (_, Ok(text)) => return Self::new(path, text),
        };
        bytes.retain(|&byte| byte != 0);
        Self { unreadable: Some(cause), ..Self::new(path, &String::from_utf8_lossy(&bytes)) }
    }

    /// The error for using this file, if it cannot be used.
    pub fn fault(&self) -> Option<Fault> {
        let cause = self.unreadable.as_ref()?;
        Some(Fault::new(format!("cannot read `{}`: {cause}", self.display_path())))
    }

    pub fn display_path(&self) -> String {
        let plain: PathBuf =
            self.path.components().filter(|part| *part != std::path::Component::CurDir).collect();
        plain.display().to_string()
    }

    /// Where each line but the first starts.
    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at + 1).collect())
    }

    /// The line that a byte is on, from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) + 1
    }

    /// Where the line after the first `count` starts, or else the end of the text.
    #[cfg(feature = "analysis")]
    pub fn line_start(&self, count: usize) -> usize {
        count.checked_sub(1).map_or(0, |at| *self.line_starts().get(at).unwrap_or(&self.text.len()))
    }
}

/// The files of one build.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    files: Vec<Arc<Source>>,
    pub unsaved: Unsaved,
}

impl Sources {
    /// Reads a file, and does not add it.
    pub fn read(&self, path: &Path) -> Source {
        Source::read_over(path, &self.unsaved)
    }

    pub fn add(&mut self, source: Source) -> FileId {
        self.files.push(Arc::new(source));
        FileId(self.files.len() as u32 - 1)
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().map(|source| &**source)
    }
}

#[cfg(feature = "analysis")]
impl Sources {
    /// No files yet, which are to be read with an editor's texts.
    pub fn over(unsaved: Unsaved) -> Self {
        Self { files: Vec::new(), unsaved }
    }

    pub fn shared(&self, file: FileId) -> Arc<Source> {
        self.files[file.0 as usize].clone()
    }

    pub fn replace(&mut self, file: FileId, source: Source) {
        self.files[file.0 as usize] = Arc::new(source);
    }
}
