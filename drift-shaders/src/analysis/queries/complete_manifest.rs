//! The keys and values that may be typed at a place in a manifest, from its JSON Schema.

use super::cursor::Cursor;
use super::suggestion::{Kind, Suggestion};
use crate::analysis::text::{word_start, words};
use crate::input::manifest::{FILE_NAME, json_schema};
use serde_json::Value;
use std::sync::LazyLock;

static SCHEMA: LazyLock<Value> = LazyLock::new(json_schema);

/// What a schema stands for, past references, options and lists.
fn unwrapped(schema: &'static Value) -> &'static Value {
    let referred =
        schema["$ref"].as_str().and_then(|path| SCHEMA.pointer(path.trim_start_matches('#')));
    let inner =
        ["/allOf/0", "/anyOf/0", "/items"].into_iter().find_map(|path| schema.pointer(path));
    referred.or(inner).map_or(schema, unwrapped)
}

/// The schema of the value that `keys` lead to.
fn schema_at(keys: &[&str]) -> &'static Value {
    keys.iter().fold(&SCHEMA, |schema, key| {
        let table = unwrapped(schema);
        table["properties"].get(key).unwrap_or(&table["additionalProperties"])
    })
}

/// The keys that lead to the end of `text`, and whether a value rather than a key is due there.
/// This reads only brackets, dots and `=`, since what is being typed is seldom valid TOML.
fn keys_at_end(text: &str) -> Option<(Vec<&str>, bool)> {
    let (mut keys, mut is_value, mut is_header) = (Vec::new(), false, false);
    // How many of `keys` are the header's, and then those of each open list or inline table.
    let mut open = vec![(0, '\n')];
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let len = match first {
            '#' => rest.find('\n')?,
            '"' | '\'' => rest[1..].find([first, '\n']).map_or(rest.len(), |len| {
                len + 1 + usize::from(rest[1 + len..].starts_with(first))
            }),
            _ => rest
                .find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        };
        let (count, bracket) = open[open.len() - 1];
        match first {
            '[' if !is_value && bracket == '\n' => (is_header, keys) = (true, Vec::new()),
            ']' if is_header => open[0].0 = keys.len(),
            '[' | '{' => {
                open.push((keys.len(), first));
                is_value = first == '[';
            }
            ']' | '}' if open.len() > 1 => drop(open.pop()),
            '=' => is_value = true,
            ',' | '\n' => {
                keys.truncate(count);
                (is_value, is_header) = (bracket == '[', false);
            }
            '.' | ' ' | '\t' | '#' => {}
            _ if !is_value => keys.push(rest[..len].trim_matches(['"', '\''])),
            _ => {}
        }
        rest = &rest[len..];
    }
    Some((keys, is_value))
}

impl Cursor<'_> {
    fn keys_before(&self, offset: usize) -> Option<(Vec<&str>, bool)> {
        keys_at_end(&self.text()[..offset])
            .filter(|_| self.snapshot.path(self.id).ends_with(FILE_NAME))
    }

    pub(super) fn in_manifest(&self) -> Vec<Suggestion> {
        let start = word_start(self.text(), self.offset);
        let Some((keys, is_value)) = self.keys_before(start) else { return Vec::new() };
        let (schema, before) = (unwrapped(schema_at(&keys)), self.text()[..start].trim_end());
        let manifest = &self.snapshot.project.manifest;
        match (is_value, keys.last().copied().unwrap_or_default()) {
            (false, _) => Vec::from_iter(
                schema["properties"].as_object().into_iter().flatten().map(|(key, schema)| {
                    let comment = schema["description"].as_str().unwrap_or_default().into();
                    Suggestion { comment, ..Suggestion::word(key, Kind::Member) }
                }),
            ),
            (_, "require") if before.ends_with(['=', '<', '>']) => {
                self.values_of(words(before).last().map_or("", |(_, feature)| feature))
            }
            (_, "require" | "shared" | "keep") => self.switches(),
            (_, "groups") => {
                manifest.groups.keys().map(|name| Suggestion::word(name, Kind::Module)).collect()
            }
            _ if schema.to_string().contains("\"boolean\"") => {
                Suggestion::words("true false", Kind::Keyword)
            }
            _ => {
                let words =
                    schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
                words.map(|word| Suggestion::word(word, Kind::Constant)).collect()
            }
        }
    }

    /// What the manifest's key here is for.
    pub(super) fn key_description(&self) -> Option<&'static str> {
        let rest = &self.text()[self.offset..];
        let end = self.text().len() - rest.trim_start_matches(unicode_ident::is_xid_continue).len();
        let (keys, is_value) = self.keys_before(end)?;
        let is_on_key =
            !is_value && keys.last().is_some_and(|key| self.text()[..end].ends_with(key));
        schema_at(&keys)["description"].as_str().filter(|_| is_on_key)
    }
}
