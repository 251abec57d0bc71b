//! From a place in a variant's text to the file and line that its author wrote.

use crate::table::ShaderRef;
use drift_types::table::{Mark, offset_at};
use std::fmt;

/// Where each part of one WGSL text was written, from [`Variant::source_map`](crate::Variant::source_map).
#[derive(Clone, Debug)]
pub struct SourceMap {
    wgsl: String,
    files: Vec<String>,
    marks: Vec<Mark>,
}

/// A line of an author's file. It is displayed as `file:line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceLine<'a> {
    /// The file's path from the manifest, or from the name of its library.
    pub file: &'a str,
    /// The line, from 1.
    pub line: u32,
}

impl SourceMap {
    pub(crate) fn of(shader: &ShaderRef, text: u32) -> Option<Self> {
        let (table, files) = (shader.table(), shader.source_map.as_ref()?.files.clone());
        Some(Self { wgsl: table.wgsl(shader, text), files, marks: table.marks(shader, text)? })
    }

    /// Where the code at a line and a column of the text was written. Both count from 1, as in the
    /// messages of wgpu and of browsers. A line with no code has no source.
    pub fn locate(&self, line: u32, column: u32) -> Option<SourceLine<'_>> {
        let offset = offset_at(&self.wgsl, line, column)?;
        let mark = self.marks.iter().rfind(|mark| mark.offset as usize <= offset)?;
        Some(SourceLine { file: &self.files[mark.file as usize], line: mark.line })
    }

    /// `message`, with the source of each `LINE:COLUMN` that it gives after the line that gives it.
    pub fn annotate(&self, message: &str) -> String {
        let lines = message.lines().map(|line| line.to_owned() + &self.note(place_in(line)));
        Vec::from_iter(lines).join("\n")
    }

    /// A line for the end of a message about `place`. It is empty if that has no source.
    pub(crate) fn note(&self, place: Option<(u32, u32)>) -> String {
        let source = place.and_then(|(line, column)| self.locate(line, column));
        source.map(|source| format!("\n  = written at {source}")).unwrap_or_default()
    }
}

/// The last two numbers that stand side by side in a word, as in wgpu's `wgsl:12:5`, Chrome's `:12:5`
/// and Safari's `12:5:`. A time of day has three.
fn place_in(line: &str) -> Option<(u32, u32)> {
    line.split_whitespace().find_map(|word| {
        let mut numbers = word.trim_end_matches(':').rsplit(':').map(|part| part.parse().ok());
        let (column, line) = (numbers.next()??, numbers.next()??);
        numbers.next().flatten().is_none().then_some((line, column))
    })
}

impl fmt::Display for SourceLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
