//! Makes edits of the cures that a build's errors offer.

use crate::analysis::index::{File, Region, Snapshot};
use crate::analysis::problem::Problem;
use crate::analysis::text::{Edit, words};
use drift_compose::base::{FileId, Offer, Span};
use std::ops::Range;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, value};

/// One way to cure a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// What it does.
    pub title: String,
    /// The change.
    pub edit: Edit,
}

impl Snapshot {
    /// The cures for a problem that was found in this snapshot.
    pub(in crate::analysis) fn fixes(&self, problem: &Problem) -> Vec<Fix> {
        let Some(id) = self.id(&problem.location.path) else { return Vec::new() };
        let (source, shaders) = (self.source(id), &self.project.manifest.shaders);
        let range = source.offset(problem.location.start)..source.offset(problem.location.end);
        let mut fixes = Vec::new();
        for offer in &problem.offers {
            let mut add = |title: String, edit: Option<(Span, String)>| {
                fixes.extend(edit.map(|(span, text)| Fix {
                    title,
                    edit: Edit { location: self.locate(span), text },
                }));
            };
            match offer {
                Offer::Spelling { written, meant } => add(
                    format!("Change to `{meant}`"),
                    self.respell(id, range.clone(), written, meant),
                ),
                Offer::Import(path) => {
                    add(format!("Import `{path}`"), self.file(id).map(|file| import(file, path)))
                }
                Offer::Feature(name) => {
                    for shader in self.shaders_with(id).map(|index| &shaders[index].name.value) {
                        let edit = self.change_manifest(Some(shader), |table| {
                            let features =
                                table.entry("features").or_insert(Item::Table(Table::new()));
                            features.as_table_like_mut()?.insert(name, value(InlineTable::new()));
                            Some(())
                        });
                        add(format!("Add the feature `{name}` to `{shader}`"), edit);
                    }
                }
                Offer::Rule { shader, require } => {
                    let edit =
                        self.change_manifest(shader.as_deref(), |table| add_rule(table, require));
                    add(format!("Add the rule `{require}`"), edit);
                }
            }
        }
        fixes
    }

    /// Changes the segments in which two paths differ, at the problem or in the import around it.
    fn respell(
        &self,
        id: FileId,
        range: Range<usize>,
        written: &str,
        meant: &str,
    ) -> Option<(Span, String)> {
        let text = &self.source(id).text;
        let find = |range: Range<usize>, part: &str| {
            let is_whole = |&at: &usize| {
                let joins = unicode_ident::is_xid_continue;
                !text[..at].ends_with(joins) && !text[at + part.len()..].starts_with(joins)
            };
            let at = text[range.clone()]
                .rmatch_indices(part)
                .map(|(at, _)| range.start + at)
                .find(is_whole)?;
            Some(Span::new(id, at..at + part.len()))
        };
        let whole = self.file(id).and_then(|file| {
            let (_, tokens) = file
                .region_of(file.tokens_before(range.start))
                .filter(|(region, _)| *region == Region::Import)?;
            Some(file.tokens[tokens.start].span.start as usize..range.end)
        });
        let (mut old, mut new) =
            (Vec::from_iter(written.split("::")), Vec::from_iter(meant.split("::")));
        while old.len().min(new.len()) > 1 && old.last() == new.last() {
            _ = (old.pop(), new.pop());
        }
        let shared = old
            .iter()
            .zip(&new)
            .take_while(|(a, b)| a == b)
            .count()
            .min(old.len().min(new.len()) - 1);
        let (old, new) = (old[shared..].join("::"), new[shared..].join("::"));
        // A path in code may start with a name that an import binds, and can be written in full.
        let in_code = || {
            let is_same_item = words(&text[range.clone()]).last().map(|(_, item)| item)
                == meant.rsplit("::").next();
            (whole.is_none() && is_same_item)
                .then(|| (Span::new(id, range.clone()), meant.to_owned()))
        };
        let span = find(range.clone(), &old).or_else(|| find(whole.clone()?, &old));
        span.map(|span| (span, new)).or_else(in_code)
    }

    /// The least edit that makes a `change` to the table of a shader, or to the whole manifest.
    fn change_manifest(
        &self,
        shader: Option<&str>,
        change: impl FnOnce(&mut dyn TableLike) -> Option<()>,
    ) -> Option<(Span, String)> {
        let id = self.project.manifest.own().manifest;
        let old = &self.source(id).text;
        let mut document: DocumentMut = old.parse().ok()?;
        let table = match shader {
            Some(shader) => document.get_mut("shaders")?.get_mut(shader)?,
            None => document.as_item_mut(),
        };
        let inline_decor = table.as_value().map(|inline| inline.decor().clone());
        let mut changed = std::mem::take(table).into_table().ok()?;
        change(&mut changed)?;
        *table = match inline_decor {
            Some(decor) => {
                let mut inline = changed.into_inline_table();
                inline.fmt();
                *inline.decor_mut() = decor;
                value(inline)
            }
            None => Item::Table(changed),
        };
        let new = document.to_string();
        let same = |(a, b): &(&str, &str)| a == b;
        let len = |(line, _): (&str, &str)| line.len();
        let start: usize = old
            .split_inclusive('\n')
            .zip(new.split_inclusive('\n'))
            .take_while(same)
            .map(len)
            .sum();
        let ends =
            old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev());
        let end: usize = ends.take_while(same).map(len).sum();
        Some((Span::new(id, start..old.len() - end), new[start..new.len() - end].into()))
    }
}

fn add_rule(table: &mut dyn TableLike, require: &str) -> Option<()> {
    let rule =
        Table::from_iter([("require", require), ("reason", "this combination is never used")]);
    match table.entry("rules").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(rules) => rules.push(rule),
        list => list.as_array_mut()?.push(rule.into_inline_table()),
    }
    Some(())
}

/// Adds an import after those that start a file, or else above its first code.
fn import(file: &File, path: &str) -> (Span, String) {
    let line = if file.module.is_wesl() {
        format!("import {path};\n")
    } else {
        format!("#import {path}\n")
    };
    let (mut next, mut end) = (0, None);
    for (region, range) in &file.regions {
        if !matches!(region, Region::Import | Region::OwnPath) || range.start != next + 1 {
            break;
        }
        next =
            range.end + usize::from(file.tokens.get(range.end).is_some_and(|token| token.is(";")));
        end = Some(file.tokens[next - 1].span.end as usize);
    }
    let text = &file.source.text;
    let at = match end {
        Some(end) if file.tokens.get(next).is_some_and(|token| !token.starts_line) => end,
        Some(end) => (file.source.line_around(end).end + 1).min(text.len()),
        // A comment that a blank line sets apart is about the whole file, and stays on top.
        None => {
            let head = &text[..file.tokens.first().map_or(0, |first| first.span.start as usize)];
            head.rfind("\n\n").filter(|&at| !head[at..].contains("*/")).map_or(0, |at| at + 2)
        }
    };
    (Span::new(file.id, at..at), line)
}
