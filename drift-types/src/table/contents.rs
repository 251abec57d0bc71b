//! What a table holds.

use super::deltas::{index_deltas, key_deltas};
use super::features::{Condition, FeatureSet, Key, KeyError};
use super::source_map::{Mark, SourceMap};
use super::sources::{Constant, Sources, StoredRoot};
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
    /// The modules of the on-demand shaders. Format 2 stores them after the rest.
    #[serde(skip)]
    pub sources: Sources,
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
    /// For a shader that is composed at run time. `variants` and `stand_ins` then have only the
    /// prebuilt keys. Format 2 stores it after the rest.
    #[serde(skip)]
    pub on_demand: Option<OnDemand>,
    /// Where its texts were written, if the build asks for that. Format 3 stores it after the rest.
    #[serde(skip)]
    pub source_map: Option<SourceMap>,
}

/// What a table holds of a shader in place of all its variants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OnDemand {
    /// Its `source`, then its `vertex`.
    pub roots: Vec<StoredRoot>,
    /// The module through which it reads its `override` and `dynamic` features.
    pub generated: u32,
    /// The names that its modules mention and that are no features of its own, sorted.
    pub constants: Vec<(String, Constant)>,
    /// The variants that the build checked. Unless one is prebuilt, its text has only reflection.
    pub checked: Programs,
    /// Their stand-ins, likewise.
    pub checked_stand_ins: Programs,
    /// What layouts are made from: each entry point with all that it uses in any checked variant.
    /// Its uses beside a sampler that filters are apart from its others.
    pub uses: Vec<Entry>,
    /// The bindings that only some layouts have, each with the condition on their keys. They are
    /// ascending indices into [`Table::bindings`].
    pub conditions: Vec<(u32, Vec<Condition>)>,
    /// What the checked variants cover.
    pub coverage: Coverage,
}

/// What the build's check of an on-demand shader covered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// The declarations that the checked keys reach.
    pub declarations: u64,
    /// The conditional branches of those that were reached, and how many may be reachable.
    pub branches: [u64; 2],
    /// How many features each of `combinations` gives a value.
    pub strength: u32,
    /// The combinations that were checked, and how many the rules allow.
    pub combinations: [u64; 2],
    /// The keys that were drawn at random.
    pub random: u64,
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

    /// The variants and the stand-ins that the build checked, and whose reflection is known.
    pub fn checked(&self) -> [&Programs; 2] {
        match &self.on_demand {
            Some(demand) => [&demand.checked, &demand.checked_stand_ins],
            None => [&self.variants, &self.stand_ins],
        }
    }

    /// Whether `key`'s variant has to be composed, since the table lacks its text.
    pub fn must_compose(&self, key: Key) -> bool {
        self.on_demand.is_some() && self.variants.get(self.features.variant_key(key)).is_none()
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

    /// The marks of [`Self::wgsl`], if `shader` has a source map.
    pub fn marks(&self, shader: &Shader, text: u32) -> Option<Vec<Mark>> {
        let (mut marks, mut start) = (Vec::new(), 0u32);
        for (item, forms) in shader.items.iter().zip(&shader.source_map.as_ref()?.forms) {
            let column = &shader.columns[item.column as usize];
            let Some(form) = (column[text as usize] as usize).checked_sub(1) else { continue };
            let moved = |mark: &Mark| Mark { offset: mark.offset.saturating_add(start), ..*mark };
            marks.extend(forms[form].iter().map(moved));
            let len = self.declarations[item.forms[form] as usize].len();
            start = start.saturating_add(len as u32 + 1);
        }
        Some(marks)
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
