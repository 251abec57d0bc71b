//! The names that declarations have in the output. None depends on the variant.

use super::Workshop;
use crate::diagnostic::FileId;
use crate::syntax::{Declaration, DeclarationKind, words};
use drift_types::table::FeatureSet;
use ustr::{Ustr, UstrSet};

pub(super) struct Names<'a> {
    workshop: &'a Workshop<'a>,
    root: FileId,
    generated: Option<FileId>,
    pub root_may_import: bool,
    /// The names of the overrides that may join the root in a text.
    overrides: UstrSet,
}

impl<'a> Names<'a> {
    pub fn new(
        workshop: &'a Workshop<'a>,
        features: &FeatureSet,
        root: FileId,
        generated: Option<FileId>,
    ) -> Self {
        let modules = &workshop.project.modules;
        let root_may_import = modules.get(root).document.may_import();
        let features = features.features.iter().filter(|feature| feature.is_override);
        let mut overrides: UstrSet = features.map(|feature| Ustr::from(&feature.name)).collect();
        if root_may_import {
            let others = modules.iter().filter(|(file, _)| *file != root);
            overrides.extend(others.flat_map(|(_, module)| &module.overrides));
        }
        Self { workshop, root, generated, root_may_import, overrides }
    }

    /// The root's names stay unless one would capture a name that a module uses. An imported name
    /// is its path with `__` for `::`. Where that could equal another name, a hash follows.
    pub fn of(&self, file: FileId, declaration: &Declaration) -> Ustr {
        let written = declaration.name.text;
        let is_replacement = declaration.kind == DeclarationKind::Replacement;
        let captures = || {
            self.overrides.contains(&written)
                || self.root_may_import && self.workshop.is_predeclared(written)
        };
        if declaration.kind.keeps_name() || file == self.root && !is_replacement && !captures() {
            return written;
        }

        let modules = &self.workshop.project.modules;
        let module = modules.get(file);
        let item = written.rsplit("::").next().unwrap_or_default();
        let plain = Ustr::from(&format!("{}__{item}", module.name.replace("::", "__")));
        let is_only_one = match modules.named(module.name) {
            [] => Some(file) == self.generated,
            namesakes => namesakes == [file],
        };
        let splits_one_way = module.name.split("::").all(|segment| {
            words::is_word(segment) && !segment.contains("__") && !segment.ends_with('_')
        });
        let is_taken = self.overrides.contains(&plain)
            || modules.get(self.root).doubled_words.contains(&plain);
        if is_only_one && splits_one_way && !item.contains("__") && !is_taken && !is_replacement {
            return plain;
        }

        let path = if is_only_one { "" } else { &module.manifest_path };
        let identity = format!("{}\n{path}\n{written}\n{is_replacement}", module.name);
        let hash = xxhash_rust::xxh3::xxh3_64(identity.as_bytes()) as u32;
        let word = plain.replace(|c| !unicode_ident::is_xid_continue(c), "_");
        let word = word.trim_start_matches(|c| !unicode_ident::is_xid_start(c));
        Ustr::from(&format!("{}_{hash:08x}", if word.is_empty() { "item" } else { word }))
    }
}
