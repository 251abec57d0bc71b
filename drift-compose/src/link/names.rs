//! The names that declarations have in the output. None depends on the variant.

use super::root::Root;
use crate::base::{Name, NameSet};
use crate::front::{Declaration, DeclarationKind};
use crate::syntax::words;

pub(super) struct OutputNames {
    pub root_may_import: bool,
    /// The names of the overrides that may join the root in a text.
    overrides: NameSet,
}

impl OutputNames {
    pub fn new(root: &Root) -> Self {
        let modules = root.modules();
        let root_may_import = modules.get(root.file).document.may_import();
        let features = root.switches.set.features.iter().filter(|feature| feature.is_override);
        let mut overrides: NameSet = features.map(|feature| Name::from(&feature.name)).collect();
        if root_may_import {
            let others = modules.iter().filter(|module| module.place.file != root.file);
            overrides.extend(others.flat_map(|module| &module.overrides).cloned());
        }
        Self { root_may_import, overrides }
    }

    /// The root's names stay unless one would capture a name that a module uses. An imported name
    /// is its path with `__` for `::`. Where that could equal another name, a hash follows.
    pub fn of(&self, root: &Root, declaration: &Declaration) -> Name {
        let (file, written) = (declaration.file(), &declaration.name.text);
        let is_replacement = declaration.kind == DeclarationKind::Replacement;
        let captures = || {
            self.overrides.contains(written)
                || self.root_may_import && words::is_predeclared(written)
        };
        if declaration.kind.keeps_name() || file == root.file && !is_replacement && !captures() {
            return written.clone();
        }

        let modules = root.modules();
        let module = modules.get(file);
        let item = written.rsplit("::").next().unwrap_or_default();
        let plain = Name::from(format!("{}__{item}", module.name.replace("::", "__")));
        let is_only_one = match modules.named(&module.name) {
            [] => Some(file) == root.generated,
            namesakes => namesakes == [file],
        };
        let splits_one_way = module.name.split("::").all(|segment| {
            words::is_word(segment) && !segment.contains("__") && !segment.ends_with('_')
        });
        let is_taken = self.overrides.contains(&plain)
            || modules.get(root.file).doubled_words.contains(&plain);
        if is_only_one && splits_one_way && !item.contains("__") && !is_taken && !is_replacement {
            return plain;
        }

        let path = if is_only_one { "" } else { &module.place.manifest_path };
        let mut identity = format!("{}\n{path}\n{written}\n{is_replacement}", module.name);
        // A library may have a file at the same path, which WESL reaches through its package.
        let twins =
            modules.iter().filter(|other| !is_only_one && other.place.manifest_path == path);
        if twins.filter(|other| other.name == module.name).count() > 1 {
            identity += &format!("\n{}", module.place.package.0);
        }
        let hash = xxhash_rust::xxh3::xxh3_64(identity.as_bytes()) as u32;
        let word = plain.replace(|c| !unicode_ident::is_xid_continue(c), "_");
        let word = word.trim_start_matches(|c| !unicode_ident::is_xid_start(c));
        format!("{}_{hash:08x}", if word.is_empty() { "item" } else { word }).into()
    }
}
