//! Places in files as an editor counts them, and changes to files.

use crate::base::Source;
use std::ops::Range;
use std::path::PathBuf;

/// A place between two characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// From 0. Each of `\n`, `\r\n` and `\r` ends a line.
    pub line: u32,
    /// From 0, in UTF-16 code units. A byte-order mark does not count.
    pub column: u32,
}

/// A stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The file, as [`canonical`](super::canonical) spells it.
    pub path: PathBuf,
    /// Where the stretch starts.
    pub start: Position,
    /// Where it ends.
    pub end: Position,
}

/// New text for a stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    /// What it replaces.
    pub location: Location,
    /// With `\n` for each line ending.
    pub text: String,
}

pub(super) fn utf16_len(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

impl Source {
    pub(super) fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_of(offset) - 1;
        Position { line: line as u32, column: utf16_len(&self.text[self.line_start(line)..offset]) }
    }

    /// A position past the end of its line, or of the file, means that end.
    pub(super) fn offset(&self, Position { line, column }: Position) -> usize {
        let start = self.line_start(line as usize);
        let mut units = 0;
        let ends = |c: char| {
            units += c.len_utf16();
            c == '\n' || units > column as usize
        };
        self.text[start..].find(ends).map_or(self.text.len(), |len| start + len)
    }

    /// The line that holds `offset`, less its ending.
    pub(super) fn line_around(&self, offset: usize) -> Range<usize> {
        let start = self.line_start(self.line_of(offset) - 1);
        start..self.text[start..].find('\n').map_or(self.text.len(), |len| start + len)
    }

    pub(super) fn locate(&self, path: PathBuf, range: Range<usize>) -> Location {
        Location { path, start: self.position(range.start), end: self.position(range.end) }
    }
}

/// The words of `text`, each with its offset.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !unicode_ident::is_xid_continue(c)).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// Where the word starts that ends at `end`. That is `end` itself if none does.
pub(super) fn word_start(text: &str, end: usize) -> usize {
    text[..end].trim_end_matches(unicode_ident::is_xid_continue).len()
}
