//! What a table holds.

use super::deltas::{index_deltas, key_deltas};
use super::features::{FeatureSet, Key, KeyError};
use crate::reflect::{Binding, EntryPoint, Override, Stages};
use serde::{Deserialize, Serialize};

/// A decoded table. Every index in one that [`Table::from_bytes`] returns is in range.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Each distinct top-level declaration or directive, formatted, with its final newline.
    pub declarations: Vec<String>,
    /// Each distinct binding.
    pub bindings: Vec<Binding>,
    /// Each distinct entry point, less its bindings.
    pub entry_points: Vec<EntryPoint>,
    /// Each distinct override.
    pub overrides: Vec<Override>,
    /// The named groups that the manifest declares or that its shaders list, sorted by name.
    pub groups: Vec<NamedGroup>,
    /// The shaders, sorted by name.
    pub shaders: Vec<Shader>,
}

/// One shader with all of its variants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shader {
    /// Its name in the manifest.
    pub name: String,
    /// Its features and rules.
    pub features: FeatureSet,
    /// The variants, by [`FeatureSet::variant_key`].
    pub variants: Programs,
    /// The stand-ins, by [`FeatureSet::stand_in_key`]. Empty if no feature is dynamic.
    pub stand_ins: Programs,
    /// The group whose binding 0 is the stand-ins' uniform: a `vec4<u32>` with
    /// [`FeatureSet::dynamic_bits`] in `x`. It follows the last of `groups`, and its binding is in
    /// no entry point's list. `None` with no stand-ins, or when the shader supplies the bits.
    pub stand_in_group: Option<u32>,
    /// How each group is laid out, by index, up to the last one in use.
    pub groups: Vec<Group>,
    /// Whether entry points give one slot different types, or the manifest keeps them apart, so
    /// that a layout covers only the entry points of its pipeline.
    pub layout_per_entry: bool,
    /// The top-level items of all texts, in the order in which a text lists them.
    pub items: Vec<Item>,
    /// Each column has a number for each text: 0 if the text lacks the item, else 1 more than an
    /// index into the item's `forms`. Items that vary together share a column.
    pub columns: Vec<Vec<u32>>,
    /// For each distinct text, an index into `interfaces`.
    pub texts: Vec<u32>,
    /// The distinct reflections of the texts.
    pub interfaces: Vec<Interface>,
    /// The distinct pairs of an entry point and the bindings that it uses.
    pub entries: Vec<Entry>,
}

/// The texts of some keys, held as parallel lists because those compress well.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Programs {
    /// The keys, ascending.
    #[serde(with = "key_deltas")]
    pub keys: Vec<Key>,
    /// For each key, the text of the shader's `source`.
    #[serde(with = "index_deltas")]
    pub texts: Vec<u32>,
    /// For each key, the text of the shader's `vertex` file. Empty if it has none.
    #[serde(with = "index_deltas")]
    pub vertex_texts: Vec<u32>,
}

/// The one or two WGSL modules of a variant or a stand-in, as indices into [`Shader::texts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// The text of the shader's `source`.
    pub text: u32,
    /// The text that holds the vertex stage, when that comes from another file.
    pub vertex_text: Option<u32>,
}

/// A top-level item of a module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// An index into [`Shader::columns`].
    pub column: u32,
    /// The ways in which it is written, as indices into [`Table::declarations`].
    #[serde(with = "index_deltas")]
    pub forms: Vec<u32>,
}

/// The reflection of one text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Interface {
    /// Its entry points in source order, as indices into [`Shader::entries`].
    pub entries: Vec<u32>,
    /// The overrides that it declares, as indices into [`Table::overrides`]. A feature with
    /// `mode = "override"` is among them, under its own name, in each text that reads it.
    pub overrides: Vec<u32>,
}

/// An entry point and the bindings that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    /// An index into [`Table::entry_points`].
    pub entry_point: u32,
    /// Indices into [`Table::bindings`], by group and binding.
    pub bindings: Vec<u32>,
}

/// Where the layout of one of a shader's groups comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Group {
    /// The union over the variants that agree on the features in `split`.
    Own {
        /// Indices into the shader's features. None of them is dynamic or an override.
        split: Vec<u32>,
    },
    /// An index into [`Table::groups`].
    Named(u32),
}

/// Every binding that one module declares, shared by the shaders that list it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedGroup {
    /// Its name in the manifest that declares it.
    pub name: String,
    /// The number in `@group`.
    pub index: u32,
    /// The shared features that decide which bindings the module declares.
    pub features: FeatureSet,
    /// For each key of those features, the bindings, as indices into [`Table::bindings`]. Each is
    /// visible to exactly its `stated_visibility`, so that every table gives the same layout.
    pub forms: Vec<(Key, Vec<u32>)>,
}

impl Programs {
    /// The program of exactly this key.
    pub fn get(&self, key: Key) -> Option<Program> {
        self.keys.binary_search(&key).ok().map(|index| self.at(index))
    }

    /// Every key with its program.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Key, Program)> {
        self.keys.iter().enumerate().map(|(index, &key)| (key, self.at(index)))
    }

    fn at(&self, index: usize) -> Program {
        Program { text: self.texts[index], vertex_text: self.vertex_texts.get(index).copied() }
    }
}

impl Program {
    /// Its texts, the vertex file's first.
    pub fn texts(self) -> impl Iterator<Item = u32> {
        self.vertex_text.into_iter().chain([self.text])
    }
}

impl Shader {
    /// The variant that serves `key`, or why there is none.
    pub fn variant(&self, key: Key) -> Result<Program, KeyError> {
        self.features.check(key)?;
        self.variants.get(self.features.variant_key(key)).ok_or(KeyError::OutOfRange)
    }

    /// The stand-in that can draw in place of `key`'s variant, if the shader has stand-ins.
    pub fn stand_in(&self, key: Key) -> Option<Program> {
        self.stand_ins.get(self.features.stand_in_key(key))
    }

    /// The reflection of a text.
    pub fn interface(&self, text: u32) -> &Interface {
        &self.interfaces[self.texts[text as usize] as usize]
    }

    /// The indices of a program's interfaces. Programs that are equal in these reflect alike.
    pub fn interfaces_of(&self, program: Program) -> Vec<u32> {
        program.texts().map(|text| self.texts[text as usize]).collect()
    }

    /// The entry points of a text.
    pub fn entries_of(&self, text: u32) -> impl Iterator<Item = &Entry> {
        self.interface(text).entries.iter().map(|&entry| &self.entries[entry as usize])
    }

    /// The declarations of a text in order, as indices into [`Table::declarations`].
    pub fn declarations_of(&self, text: u32) -> impl Iterator<Item = u32> + Clone {
        self.items.iter().filter_map(move |item| {
            let form = self.columns[item.column as usize][text as usize].checked_sub(1)?;
            Some(item.forms[form as usize])
        })
    }
}

impl Table {
    /// The shader of that name.
    pub fn shader(&self, name: &str) -> Option<&Shader> {
        self.shaders.iter().find(|shader| shader.name == name)
    }

    /// Puts one of `shader`'s texts together.
    pub fn wgsl(&self, shader: &Shader, text: u32) -> String {
        join_declarations(
            shader.declarations_of(text).map(|index| self.declarations[index as usize].as_str()),
        )
    }

    /// The reflection of an entry point.
    pub fn entry_point(&self, entry: &Entry) -> &EntryPoint {
        &self.entry_points[entry.entry_point as usize]
    }

    /// The bindings that a program uses, by group and binding, each with the stages that use it.
    pub fn bindings_of(&self, shader: &Shader, program: Program) -> Vec<(&Binding, Stages)> {
        let mut used = std::collections::BTreeMap::<&Binding, Stages>::new();
        for entry in program.texts().flat_map(|text| shader.entries_of(text)) {
            for &binding in &entry.bindings {
                let stages = used.entry(&self.bindings[binding as usize]).or_default();
                *stages = stages.with(self.entry_point(entry).stage);
            }
        }
        used.into_iter().collect()
    }
}

/// Makes a text of declarations, with a blank line between each two.
pub fn join_declarations<'a>(declarations: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut text = String::with_capacity(declarations.clone().map(|d| d.len() + 1).sum());
    for declaration in declarations {
        if !text.is_empty() {
            text.push('\n');
        }
        text.push_str(declaration);
    }
    text
}
