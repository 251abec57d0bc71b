//! Finds the Rust that a record was made from.
//!
//! The records module gives each record's Rust path. Only rustc could follow that for certain, so
//! this takes the declaration of that name whose file's path is most like it.

use super::snapshot::Snapshot;
use super::symbol::Form;
use crate::analysis::text::{Location, words};
use crate::base::{Source, canonical};
use crate::input::records::{DEFINE, declared};
use drift_compose::base::{FileId, Span};
use drift_compose::syntax::NodeKind;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

impl Snapshot {
    /// The lines of the records modules that hold the defines which build scripts give, by the
    /// place of each one's name.
    pub fn defines_from_rust(&self) -> impl Iterator<Item = Span> {
        let modules =
            self.project.modules().iter().filter(|module| module.place.stated_name.is_some());
        modules.map(|module| module.place.file).flat_map(|id| {
            let text = &self.source(id).text;
            text.match_indices(DEFINE).filter_map(move |(at, _)| {
                let start = at + DEFINE.len();
                Some(Span::new(id, start..start + text[start..].find(' ')?))
            })
        })
    }

    /// The crates that may have made the records module `id`, the likelier first.
    fn crates_of(&self, id: FileId) -> impl Iterator<Item = &Path> {
        let files = [id, self.project.manifest.own().manifest].into_iter().map(|id| self.path(id));
        files.filter_map(|file| file.ancestors().find(|dir| dir.join("Cargo.toml").is_file()))
    }

    /// Where a build script gives the define that is at `span`, if that is one from Rust.
    pub fn rust_of_define(&self, span: Span) -> Option<Location> {
        let name = self.text(self.defines_from_rust().find(|other| *other == span)?);
        self.crates_of(span.file).flat_map(rust_files).find_map(|file| {
            let source = Source::read(file.path());
            let mut quoted = source
                .text
                .match_indices(&format!("\"{name}\""))
                .map(|(at, _)| at)
                .collect::<Vec<_>>()
                .into_iter();
            let at = quoted.find(|&at| source.text[..at].trim_end().ends_with("define("))? + 1;
            Some(source.locate(canonical(file.path()), at..at + name.len()))
        })
    }

    /// Where Rust declares a struct, a member or a constant of a records module.
    pub fn rust_of(&self, form: Form<'_>) -> Option<Location> {
        form.file.module.place.stated_name.as_ref()?;
        let at = form.name().span.start as usize;
        let record = declared(&form.file.source.text).find(|record| record.range.contains(&at))?;
        let segments = Vec::from_iter(record.path.split('<').next()?.split("::"));
        let name = *segments.last()?;

        let (source, start) = self.crates_of(form.file.id).find_map(|dir| {
            let mut files = Vec::from_iter(rust_files(dir));
            files.sort_by_cached_key(|file| {
                let path = file
                    .path()
                    .strip_prefix(dir)
                    .unwrap_or(file.path())
                    .to_string_lossy()
                    .replace('-', "_");
                let shared = words(&path)
                    .filter(|(_, part)| *part == "src" || segments.contains(part))
                    .count();
                (std::cmp::Reverse(shared), file.depth())
            });
            files.iter().map(|file| Source::read(file.path())).find_map(|source| {
                let start = declaration(&source.text, name)?;
                Some((source, start))
            })
        })?;

        let member = form.name().str();
        let body = source.text[start..].split("\n}").next()?;
        let is_field = |&(at, word): &(usize, &str)| {
            let is_comment = body[..at].rsplit('\n').next().is_some_and(|line| line.contains("//"));
            word == member && !is_comment && body[at + word.len()..].trim_start().starts_with(':')
        };
        let field = words(body).find(is_field).filter(|_| form.node.kind == NodeKind::Member);
        let (at, word) = field.unwrap_or((0, name));
        Some(source.locate(canonical(&source.path), start + at..start + at + word.len()))
    }
}

fn rust_files(dir: &Path) -> impl Iterator<Item = DirEntry> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "target" && name != "node_modules"
    };
    let entries = WalkDir::new(dir).sort_by_file_name().into_iter().filter_entry(is_searched);
    entries.flatten().filter(|entry| entry.path().extension().is_some_and(|end| end == "rs"))
}

/// Where `text` declares a struct or an enum called `name`.
fn declaration(text: &str, name: &str) -> Option<usize> {
    words(text).filter(|(_, word)| *word == name).map(|(at, _)| at).find(|&at| {
        let before = text[..at].rsplit('\n').next().unwrap_or_default().trim_end();
        (before.ends_with("struct") || before.ends_with("enum")) && !before.contains("//")
    })
}
