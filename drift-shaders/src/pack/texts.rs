//! Stores a shader's texts as a grid: for each top-level item, which of its forms each text has.

use drift_compose::base::{ComposedId, LinkedId};
use drift_compose::front::{DeclarationKind, with_stand_in_group};
use drift_compose::link::{ComposedShader, Directives, Order};
use drift_types::table::{Item, Shader};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Where an item is declared, for snapshots.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ItemSource {
    /// Empty for a directive.
    pub module: String,
    /// For a directive or an assertion, its text.
    pub name: String,
    /// Its offset in its file.
    pub place: u32,
}

/// Sorts the items as every text lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Position<'a> {
    Directive((bool, &'a str)),
    /// Two roots have one rank, so the module's name keeps their items apart.
    Declaration(Order, &'a str),
}

impl Position<'_> {
    fn source(self, name: &str) -> ItemSource {
        let (module, place) = match self {
            Self::Declaration(order, module) => (module, order.place),
            Self::Directive(_) => ("", 0),
        };
        ItemSource { module: module.into(), name: name.into(), place }
    }
}

#[derive(Default)]
pub(super) struct Texts<'a> {
    strings: IndexSet<&'a str, FxBuildHasher>,
    /// Each with its name.
    items: IndexMap<Position<'a>, &'a str, FxBuildHasher>,
    /// The item and the string of each declaration, by id.
    decls: FxHashMap<LinkedId, (u32, u32)>,
    /// For the strings of each distinct text: their items, and its interface.
    texts: IndexMap<Vec<u32>, (Vec<u32>, u32), FxBuildHasher>,
    by_composed: FxHashMap<ComposedId, u32>,
}

impl<'a> Texts<'a> {
    /// The index of a text. Those that read the same have one.
    pub fn add(&mut self, composed: &'a ComposedShader, interface: u32) -> u32 {
        if let Some(&text) = self.by_composed.get(&composed.id) {
            return text;
        }
        let mut place = |position, name, text| {
            (
                self.items.insert_full(position, name).0 as u32,
                self.strings.insert_full(text).0 as u32,
            )
        };
        let mut cells = Vec::with_capacity(composed.decls.len());
        for line in &composed.emitted.directives.lines {
            let text = line.text.as_str();
            cells.push(place(Position::Directive(Directives::order(text)), text.trim_end(), text));
        }
        for decl in &composed.decls {
            let position = Position::Declaration(decl.order, decl.module.as_str());
            let is_named = decl.kind() != DeclarationKind::Assertion;
            let name = if is_named { decl.name.as_str() } else { decl.text() };
            let cell = self.decls.entry(decl.id);
            cells.push(*cell.or_insert_with(|| place(position, name, decl.text())));
        }
        let (items, strings) = cells.into_iter().unzip();
        let entry = self.texts.entry(strings);
        let text = entry.index() as u32;
        entry.or_insert((items, interface));
        self.by_composed.insert(composed.id, text);
        text
    }

    /// For each text, its interface.
    pub fn interfaces(&self) -> Vec<u32> {
        self.texts.values().map(|(_, interface)| *interface).collect()
    }

    /// Fills the shader's items and columns. The forms of an item lie side by side in
    /// `declarations`, where they compress best.
    ///
    /// Of a text that no key of the shader has, only the constants of modules that hold records are
    /// stored, for a reload to compare.
    pub fn store(
        self,
        shader: &mut Shader,
        declarations: &mut IndexSet<String>,
        is_records: impl Fn(&str) -> bool,
    ) -> Vec<ItemSource> {
        let mut cells = vec![Vec::new(); self.items.len()];
        let programs = shader.variants.iter().chain(shader.stand_ins.iter());
        let held = FxHashSet::from_iter(programs.flat_map(|(_, program)| program.texts()));
        let mut others = BTreeMap::new();
        for (text, (strings, (items, _))) in (0..).zip(&self.texts) {
            for (&item, &string) in items.iter().zip(strings) {
                match held.contains(&text) || shader.on_demand.is_none() {
                    true => cells[item as usize].push((text, string)),
                    false => drop(others.insert(item as usize, string as usize)),
                }
            }
        }
        let mut items: Vec<_> =
            self.items.iter().zip(cells).filter(|(_, cells)| !cells.is_empty()).collect();
        items.sort_by_key(|((position, _), _)| **position);

        let (mut columns, mut origins) = (IndexSet::<_, FxBuildHasher>::default(), Vec::new());
        for ((position, name), cells) in items {
            let mut forms = IndexSet::<u32, FxBuildHasher>::default();
            let mut column = vec![0; self.texts.len()];
            for (text, string) in cells {
                column[text as usize] = forms.insert_full(string).0 as u32 + 1;
            }
            let forms = forms.iter().map(|&string| {
                let text =
                    with_stand_in_group(self.strings[string as usize], shader.stand_in_group);
                declarations.insert_full(text.into_owned()).0 as u32
            });
            let forms = forms.collect();
            shader.items.push(Item { column: columns.insert_full(column).0 as u32, forms });
            origins.push(position.source(name));
        }
        for (item, string) in others {
            let source = self.items.get_index(item).map(|(position, name)| position.source(name));
            let is_constant = |s: &ItemSource| {
                is_records(&s.module) && self.strings[string].starts_with("const ")
            };
            declarations.extend(
                source.as_ref().filter(|s| is_constant(s)).map(|_| self.strings[string].into()),
            );
            origins.extend(source);
        }
        shader.columns = columns.into_iter().collect();
        origins
    }
}
