//! The names in a `drift.toml`, as far as it parses.

use crate::analysis::text::words;
use drift_compose::base::Name;
use std::ops::Range;
use toml::de::{DeTable, DeValue};

/// What a stretch of a manifest names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mention {
    /// A feature, where it is declared.
    Feature,
    /// A define, where it is declared.
    Define,
    /// A shader, where it is declared.
    Shader,
    /// A named group, where it is declared.
    Group,
    /// A feature, a value or a define, in a rule or in a list.
    Switch,
    /// A file or a module.
    Module,
    /// A function or a type, by its path.
    Item,
    /// A bound variable.
    Binding,
}

pub(crate) struct Entry {
    pub mention: Mention,
    pub text: Name,
    /// With no quotes.
    pub range: Range<usize>,
    /// The shader or the group whose table it is in.
    pub owner: Option<Name>,
    /// Whether that is a group.
    pub is_in_group: bool,
}

pub(crate) struct ManifestIndex {
    /// In the order written.
    pub entries: Vec<Entry>,
}

struct Reader<'a> {
    text: &'a str,
    /// The keys that lead to the value that is being read.
    keys: Vec<&'a str>,
    entries: Vec<Entry>,
}

impl ManifestIndex {
    pub fn new(text: &str) -> Self {
        let (table, _) = DeTable::parse_recoverable(text);
        let mut reader = Reader { text, keys: Vec::new(), entries: Vec::new() };
        reader.table(table.get_ref());
        reader.entries.sort_by_key(|entry| entry.range.start);
        Self { entries: reader.entries }
    }

    /// The features and the defines that it declares.
    pub fn switches(&self) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|entry| matches!(entry.mention, Mention::Feature | Mention::Define))
    }
}

impl<'a> Reader<'a> {
    fn add(&mut self, mention: Mention, range: Range<usize>) {
        let Some(written) = self.text.get(range.clone()) else { return };
        let start = range.end - written.trim_start_matches(['"', '\'']).len();
        let text = written.trim_matches(['"', '\'']);
        let owner = match self.keys[..] {
            ["shaders" | "groups", name, ..] => Some(name.into()),
            _ => None,
        };
        let (range, is_in_group) =
            (start..start + text.len(), self.keys.first() == Some(&"groups"));
        self.entries.push(Entry { mention, text: text.into(), range, owner, is_in_group });
    }

    fn table(&mut self, table: &'a DeTable<'a>) {
        for (key, value) in table {
            let mention = match self.keys[..] {
                ["features"] | ["shaders", _, "features"] => Some(Mention::Feature),
                ["defines"] | ["shaders", _, "defines"] => Some(Mention::Define),
                ["shaders"] => Some(Mention::Shader),
                ["groups"] => Some(Mention::Group),
                ["shaders", _, "fix"] => Some(Mention::Switch),
                ["shaders" | "groups", _, "bindings"] => Some(Mention::Binding),
                _ => None,
            };
            mention.inspect(|&mention| self.add(mention, key.span()));
            self.keys.push(key.get_ref());
            self.value(value);
            self.keys.pop();
        }
    }

    fn value(&mut self, value: &'a toml::Spanned<DeValue<'a>>) {
        let range = value.span();
        match (value.get_ref(), &self.keys[..]) {
            (DeValue::Table(table), _) => self.table(table),
            (DeValue::Array(values), _) => values.iter().for_each(|value| self.value(value)),
            (DeValue::String(_), [.., "rules", "require"]) => {
                for (at, word) in words(self.text.get(range.clone()).unwrap_or_default()) {
                    self.add(Mention::Switch, range.start + at..range.start + at + word.len());
                }
            }
            (
                DeValue::String(_),
                ["shaders", _, "shared" | "keep"] | ["shaders", _, "split", _],
            ) => {
                self.add(Mention::Switch, range);
            }
            (
                DeValue::String(_),
                ["shaders", _, "source" | "vertex" | "replacements"] | ["groups", _, "module"],
            ) => {
                self.add(Mention::Module, range);
            }
            (DeValue::String(_), [.., "features", _, "types" | "functions"]) => {
                let written = self.text.get(range.clone()).unwrap_or_default();
                for path in written.split(['<', '>', ',', ' ']).filter(|part| part.contains("::")) {
                    let start = range.start + (path.as_ptr().addr() - written.as_ptr().addr());
                    self.add(Mention::Item, start..start + path.len());
                }
            }
            (DeValue::String(_), ["groups", _, "without"]) => self.add(Mention::Binding, range),
            (DeValue::String(_), ["shaders", _, "dynamic_bits"]) => self.add(Mention::Item, range),
            _ => {}
        }
    }
}
