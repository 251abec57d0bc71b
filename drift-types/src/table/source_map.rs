//! Where the texts of a shader were written.

use serde::{Deserialize, Serialize};

/// Where the declarations of one shader were written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceMap {
    /// The paths of the files, which hold nothing of the machine that built the table.
    pub files: Vec<String>,
    /// For each of the shader's items, and each of that item's forms, its marks by offset.
    pub forms: Vec<Vec<Vec<Mark>>>,
}

/// Says where a text was written, from one byte up to the next mark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The offset of that byte.
    pub offset: u32,
    /// An index into [`SourceMap::files`].
    pub file: u32,
    /// The line in that file, from 1.
    pub line: u32,
}

impl SourceMap {
    /// The marks of a text, from the offset, the path and the line of each of its tokens.
    pub fn marks<P: AsRef<str>>(
        &mut self,
        tokens: impl IntoIterator<Item = (u32, P, u32)>,
    ) -> Vec<Mark> {
        let mut marks = Vec::<Mark>::new();
        for (offset, path, line) in tokens {
            let is_it = |file: &String| file == path.as_ref();
            let last = marks.last().map(|mark| mark.file as usize);
            let known = last.filter(|&file| is_it(&self.files[file]));
            let file = known.or_else(|| self.files.iter().position(is_it)).unwrap_or_else(|| {
                self.files.push(path.as_ref().into());
                self.files.len() - 1
            }) as u32;
            if marks.last().is_none_or(|last| (last.file, last.line) != (file, line)) {
                marks.push(Mark { offset, file, line });
            }
        }
        marks
    }
}

/// The offset in `text` of a line and a column in bytes, which both count from 1. A column past the
/// end of its line is that end, and one in the indentation is the first token.
pub fn offset_at(text: &str, line: u32, column: u32) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)? as usize).map(str::len).sum();
    let found = lines.next()?.trim_end();
    let first = found.find(|c: char| !c.is_whitespace())?;
    Some(start + (column as usize).saturating_sub(1).clamp(first, found.len() - 1))
}
