//! The text of every file that a build reads.

use super::limits;
use drift_compose::base::{Fault, FileId};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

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
        const HEAD_BYTES: usize = 16 << 10;
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes));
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

    /// The line that a byte is on, from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        let starts = self
            .line_starts
            .get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at + 1).collect());
        starts.partition_point(|&start| start <= offset) + 1
    }
}

/// The files of one build.
#[derive(Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(source);
        FileId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter()
    }
}
