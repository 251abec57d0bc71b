//! Adds dependencies to a `Cargo.toml`, keeping all that it has.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

pub(super) const NORMAL: &str = "dependencies";
pub(super) const BUILD: &str = "build-dependencies";
pub(super) const DEV: &str = "dev-dependencies";

/// The keys of a dependency that say which crate it is.
const SOURCE_KEYS: [&str; 9] =
    ["package", "workspace", "version", "registry", "path", "git", "branch", "tag", "rev"];

pub(super) struct CargoToml {
    pub document: DocumentMut,
    /// The text as it was read.
    pub original: String,
    /// The `[workspace.dependencies]` that the crate can inherit.
    inheritable: Item,
}

/// One dependency, as a manifest has it.
#[derive(Clone, Copy)]
pub(super) struct Declared<'a> {
    pub key: &'a str,
    pub package: &'a str,
    pub version: Option<&'a str>,
    pub item: &'a Item,
}

impl CargoToml {
    /// `root` is the manifest of the workspace above the crate. The error is the text's fault.
    pub fn parse(text: String, root: Option<&DocumentMut>) -> Result<Self, String> {
        let document: DocumentMut = text.parse().map_err(|cause| format!("{cause}"))?;
        if !document.contains_key("package") {
            return Err("it has no [package]; run `drift init` in a member of the workspace".into());
        }
        let workspace = document.get("workspace").or_else(|| root?.get("workspace"));
        let inheritable = workspace.and_then(|table| table.get(NORMAL)).cloned();
        Ok(Self { document, original: text, inheritable: inheritable.unwrap_or_default() })
    }

    /// The text, with the line endings and the byte-order mark that it had. `None` if nothing has
    /// changed.
    pub fn changed_text(&self) -> Option<String> {
        let mut text = self.document.to_string();
        if self.original.parse::<DocumentMut>().is_ok_and(|old| old.to_string() == text) {
            return None;
        }
        if self.original.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if self.original.starts_with('\u{feff}') && !text.starts_with('\u{feff}') {
            text.insert(0, '\u{feff}');
        }
        Some(text)
    }

    /// The path of the crate's build script, unless it has turned that off.
    pub fn build_script(&self) -> Option<&str> {
        match self.document["package"].get("build") {
            Some(off) if off.as_bool() == Some(false) => None,
            stated => Some(stated.and_then(Item::as_str).unwrap_or("build.rs")),
        }
    }

    /// The dependency of any kind and platform that has this key, or is this package.
    pub fn find(&self, name: &str) -> Option<Declared<'_>> {
        let platforms = self.document.get("target").and_then(Item::as_table_like);
        let platforms = platforms.into_iter().flat_map(|table| table.iter().map(|(_, item)| item));
        let owners = std::iter::once(self.document.as_item()).chain(platforms);
        let mut tables = owners.flat_map(|owner| {
            [NORMAL, BUILD, DEV].into_iter().filter_map(|kind| owner.get(spelling(owner, kind)))
        });
        tables.find_map(|table| self.find_in(table, name))
    }

    /// Whether the dependency `name` of one kind has a cargo feature.
    pub fn has_feature(&self, kind: &str, name: &str, feature: &str) -> bool {
        let Some(Declared { key, item, .. }) = self.of_kind(kind, name) else { return false };
        let inherited = self.inheritable.get(key).filter(|_| item.get("workspace").is_some());
        let lists = [Some(item), inherited].into_iter().flatten();
        let mut features = lists.filter_map(|item| item.get("features")?.as_array()).flatten();
        features.any(|listed| listed.as_str() == Some(feature))
    }

    /// The key and the source with which the crate or its workspace already names `name`. Cargo
    /// refuses a crate that has one dependency under two keys, or one key with two sources.
    pub fn known_source(&self, name: &str) -> Option<(String, InlineTable)> {
        let Some(Declared { key, item, .. }) = self.find(name) else {
            let key = self.find_in(&self.inheritable, name)?.key;
            return Some((key.into(), InlineTable::from_iter([("workspace", true)])));
        };
        let keys = SOURCE_KEYS.iter().filter_map(|&key| Some((key, item.get(key)?.as_value()?)));
        let keys = item
            .as_str()
            .and(item.as_value())
            .map(|version| ("version", version))
            .into_iter()
            .chain(keys);
        let mut source = InlineTable::from_iter(keys);
        source.fmt();
        Some((key.into(), source))
    }

    /// The dependency of one kind, for all platforms, that has this key or is this package.
    pub fn of_kind(&self, kind: &str, name: &str) -> Option<Declared<'_>> {
        self.find_in(self.document.get(&spelling(self.document.as_item(), kind))?, name)
    }

    pub fn insert(&mut self, kind: &str, key: &str, dependency: Value) -> Result<(), String> {
        let kind = spelling(self.document.as_item(), kind);
        let table = self.document.entry(&kind).or_insert(Item::Table(Table::new()));
        let table: &mut dyn TableLike =
            table.as_table_like_mut().ok_or_else(|| format!("`{kind}` is not a table"))?;
        table.insert(key, Item::Value(dependency));
        Ok(())
    }

    fn find_in<'a>(&'a self, table: &'a Item, name: &str) -> Option<Declared<'a>> {
        let mut all = table.as_table_like()?.iter().map(|(key, item)| {
            let stated = item.get("workspace").and(self.inheritable.get(key)).unwrap_or(item);
            let package = stated.get("package").and_then(Item::as_str).unwrap_or(key);
            let version = stated.get("version").unwrap_or(stated).as_str();
            Declared { key, package, version, item }
        });
        all.find(|found| found.key.replace('_', "-") == name || found.package == name)
    }
}

/// Before edition 2024 a table may be spelt with an underscore. Cargo then reads it only as long
/// as there is none with a hyphen.
fn spelling(owner: &Item, kind: &str) -> String {
    let old = kind.replace('-', "_");
    if owner.get(kind).is_none() && owner.get(&old).is_some() { old } else { kind.to_owned() }
}
